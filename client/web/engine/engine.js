import { button, h } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';
/** @import { Question, Reply } from './questions.js' */

/** How long the worker's scripts may take to arrive. The worker times its own downloads. */
const START_MS = 10_000;

/**
 * The page's end of the solver's worker. It thinks about one question at a time.
 * @param {AbortSignal} signal
 * @param {import('../game/variants.js').Rules} rules
 * @param {() => void} onChange Called when it has answered, has failed, or is to try again.
 */
export function createEngine(signal, rules, onChange) {
  /** @type {Map<string, any>} */
  const answers = new Map();
  const reason = h('p', { role: 'alert' });
  const failure = h('div', { class: 'card prompt' }, reason, button('Try again', retry));
  const watchdog = new Timer(signal);
  /** Null after a failure. @type {Worker | null} */
  let worker = start();
  let asked = { id: 0, key: keyOf(null) };
  signal.addEventListener('abort', () => worker?.terminate());
  addEventListener('online', () => worker || retry(), { signal });

  /** @type {import('./questions.js').Answer} */
  function answer(question) {
    return answers.get(keyOf(question));
  }

  /**
   * Works on the first of these that has no answer yet, and cancels any other search.
   * @param {Question[]} questions
   */
  function consider(questions) {
    const question = questions.find((each) => answer(each) === undefined) ?? null;
    if (!worker || keyOf(question) === asked.key) return;
    asked = { id: asked.id + 1, key: keyOf(question) };
    worker.postMessage({ id: asked.id, rules, question });
  }

  function start() {
    const started = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
    watchdog.set(START_MS, () => fail('its script did not arrive in time'));
    started.postMessage({ id: 0, rules, question: null });
    started.onerror = () => fail('its script did not load');
    started.onmessage = (/** @type {MessageEvent<Reply | null>} */ { data }) => {
      watchdog.clear();
      if (!data || data.id !== asked.id) return;
      if ('error' in data) return fail(data.error, data.advice);
      answers.set(asked.key, data.answer);
      onChange();
    };
    return started;
  }

  /** @param {string} cause */
  function fail(cause, advice = 'Check your connection.') {
    console.error(`The engine failed: ${cause}`);
    reason.textContent = `The engine could not be loaded. ${advice}`;
    watchdog.clear();
    worker?.terminate();
    worker = null;
    onChange();
  }

  function retry() {
    worker = start();
    asked = { id: asked.id + 1, key: keyOf(null) };
    onChange();
  }

  return { answer, consider, failure: () => !worker && failure };
}

/** @param {Question | null} question */
function keyOf(question) {
  return question ? JSON.stringify(question, ['want', 'moves', 'patient', 'level', 'seed']) : '';
}
