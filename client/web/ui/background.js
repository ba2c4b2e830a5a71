// What a view asks the server by itself. A limit's refusal is shown, and a view that has been destroyed gets no answer.
import { ask } from './api.js';
import { PAGE_LIFE, sleep } from './lifetime.js';
import { reportLimit, showTrouble } from './notices.js';
/** @import { Answer, Failure, Question } from './api.js' */

const ASK_AGAIN_MS = 3000;

/**
 * @template T
 * @param {AbortSignal} signal
 * @param {string} path
 * @param {Question} [question]
 * @returns {Promise<Answer<T>>}
 */
export async function askAside(signal, path, question) {
  const answer = await ask(path, question);
  if (signal.aborted) return new Promise(() => {});
  reportLimit(answer);
  return answer;
}

/**
 * Tries again after each failure that may pass: no answer, a limit, or a store that is down.
 * @template T
 * @param {AbortSignal} signal
 * @param {() => Promise<Answer<T>>} attempt
 * @param {(failure: Failure) => void} [waiting] Hears of each such failure.
 * @returns {Promise<Answer<T>>}
 */
export async function keepAsking(signal, attempt, waiting = reportLimit) {
  const answer = await attempt();
  if (signal.aborted) return new Promise(() => {});
  if (answer.ok || (answer.code && answer.code !== 'unavailable' && !answer.retry_after_ms)) return answer;
  waiting(answer);
  await sleep(signal, answer.retry_after_ms ?? ASK_AGAIN_MS);
  return keepAsking(signal, attempt, waiting);
}

/** @type {typeof askAside} */
export function askUntilAnswered(signal, path, question) {
  return keepAsking(signal, () => ask(path, question));
}

/**
 * For a page that has nothing to show until it knows, and so says why it waits.
 * @template T
 * @param {string} path
 * @returns {Promise<Answer<T>>}
 */
export async function askForPage(path) {
  const answer = await keepAsking(PAGE_LIFE, () => ask(path), ({ message }) => showTrouble(`${message} Trying again…`));
  showTrouble(null);
  return answer;
}
