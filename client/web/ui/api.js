import { download } from './download.js';

/**
 * `missing` is true when the server says that there is no such thing, as against not answering.
 * @template T
 * @typedef {{ ok: true, body: T } | { ok: false, missing: boolean, message: string, code?: string, retry_after_ms?: number }} Answer
 */

/**
 * @typedef {object} Question
 * @property {string} [method]
 * @property {string} [key] A player's key, or an organiser's token.
 * @property {unknown} [json] The request's body.
 * @property {(response: Response) => Promise<any>} [read] For an answer that is not JSON.
 */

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
    return { ...refusal, ok: false, missing: [400, 404].includes(response.status), message: sentence(refusal.message) };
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
 * One of the server's messages, written as a sentence.
 * @param {string} message
 */
export function sentence(message) {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.!?]$/.test(message) ? '' : '.');
}
