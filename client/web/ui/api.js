import { download } from './download.js';

/**
 * `missing` is true when the server says that there is no such thing, as against not answering.
 * @typedef {{ ok: false, missing: boolean, message: string, code?: string, retry_after_ms?: number }} Failure
 */

/**
 * @template T
 * @typedef {{ ok: true, body: T } | Failure} Answer
 */

/**
 * @typedef {object} Question
 * @property {string} [method]
 * @property {string} [key] A player's key, or an organiser's token.
 * @property {unknown} [json] The request's body.
 * @property {(response: Response) => Promise<any>} [read] For an answer that is not JSON.
 */

const NOT_ACCEPTED = 'The server could not accept that. Check what you have typed.';
/** The refusals whose messages are written for programmers. @type {Record<string, string | undefined>} */
const PLAIN_WORDS = {
  bad_message: NOT_ACCEPTED,
  bad_request: NOT_ACCEPTED,
  bad_key: 'The server does not accept the key that this browser holds.',
  bad_token: 'This browser can no longer do that. Its private link may have been replaced.',
  not_in_room: 'You are no longer in this room.',
  stale: 'The game has moved on.',
};

/** @type {Answer<null>} */
export const NOTHING_TO_DO = { ok: true, body: null };

/**
 * Any request to the server. It never throws.
 * @template T
 * @param {string} path
 * @param {Question} [question]
 * @returns {Promise<Answer<T>>}
 */
export async function ask(path, { method, key, json, read = async (response) => (response.status === 204 ? null : response.json()) } = {}) {
  try {
    const headers = new Headers();
    if (key) headers.set('Authorization', `Bearer ${key}`);
    if (json) headers.set('Content-Type', 'application/json');
    const response = await download(path, { method, headers, body: JSON.stringify(json), cache: 'no-store' });
    if (response.ok) return { ok: true, body: await read(response) };
    const refusal = await response.json();
    return { ...refusal, ok: false, missing: [400, 404].includes(response.status), message: forReader(refusal) };
  } catch {
    return { ok: false, missing: false, message: 'The server cannot be reached.' };
  }
}

/**
 * With a long history the server answers 202 after some seconds, and 204 to a repeat once it is done.
 * @param {string} path
 * @param {Question} question
 * @returns {Promise<Answer<unknown>>}
 */
export async function askUntilDone(path, question) {
  const answer = await ask(path, { ...question, read: async (response) => response.status });
  return answer.ok && answer.body === 202 ? askUntilDone(path, question) : answer;
}

/**
 * One of the server's refusals, as a sentence.
 * @param {{ code: string, message: string }} refusal
 */
export function forReader({ code, message }) {
  return PLAIN_WORDS[code] ?? message.charAt(0).toUpperCase() + message.slice(1) + (/[.!?]$/.test(message) ? '' : '.');
}
