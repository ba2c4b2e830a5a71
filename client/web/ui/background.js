// What a view asks the server by itself. A limit's refusal is shown, and a view that has been destroyed gets no answer.
import { ask } from './api.js';
import { sleep } from './lifetime.js';
import { reportLimit } from './notices.js';
/** @import { Answer, Question } from './api.js' */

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
 * The same, until the answer comes or the server says that there is no such thing.
 * @type {typeof askAside}
 */
export async function askUntilAnswered(signal, path, question) {
  const answer = await askAside(signal, path, question);
  if (answer.ok || answer.missing) return answer;
  await sleep(signal, answer.retry_after_ms ?? ASK_AGAIN_MS);
  return askUntilAnswered(signal, path, question);
}
