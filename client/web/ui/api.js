import { download } from './download.js';

/**
 * `missing` is true when the server says that there is no such thing, as against not answering.
 * @template T
 * @typedef {{ ok: true, body: T } | { ok: false, missing: boolean, message: string }} Answer
 */

/**
 * Asks the server for JSON. It never throws.
 * @template T
 * @param {string} path
 * @returns {Promise<Answer<T>>}
 */
export async function getJson(path) {
  try {
    const response = await download(path, { cache: 'no-store' });
    const body = await response.json();
    if (response.ok) return { ok: true, body };
    return { ok: false, missing: [400, 404].includes(response.status), message: String(body.message) };
  } catch {
    return { ok: false, missing: false, message: 'The server cannot be reached.' };
  }
}

/**
 * One of the server's messages, written as a sentence.
 * @param {string} message
 */
export function sentence(message) {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.!?]$/.test(message) ? '' : '.');
}
