// The operator's routes. The token lasts as long as the tab.
import { ask } from '../ui/api.js';
import { load, save } from '../ui/storage.js';

export const changes = new EventTarget();

export function adminToken() {
  return load('adminToken', '', 'sessionStorage');
}

/** @param {string} token Empty to sign out. */
export function keepAdminToken(token) {
  save('adminToken', token, 'sessionStorage');
}

/**
 * @template T
 * @param {string} path
 * @param {import('../ui/api.js').Question} [question]
 * @returns {Promise<import('../ui/api.js').Answer<T>>}
 */
export async function askAsOperator(path, { key = adminToken(), ...question } = {}) {
  // A header takes one character for each byte.
  const answer = await ask(path, { ...question, key: String.fromCharCode(...new TextEncoder().encode(key)) });
  return !answer.ok && answer.code === 'bad_token' ? { ...answer, message: "That is not this server's admin token." } : answer;
}

/**
 * Changes something, and gives the reason if that fails.
 * @param {'POST' | 'DELETE'} method
 * @param {string} path
 * @param {unknown} [json]
 */
export async function order(method, path, json) {
  const answer = await askAsOperator(path, { method, json, read: async () => null });
  if (!answer.ok) return answer.message;
  changes.dispatchEvent(new Event('change'));
  return null;
}
