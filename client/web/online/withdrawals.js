// The searches that were cancelled. A socket may be dead and not know it, so each also ends over
// HTTP, and this tab's pages go on trying until the server has answered.
import { askUntilAnswered } from '../ui/background.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { load, save } from '../ui/storage.js';

withdrawals().forEach(send);

/** The tokens that the server has yet to hear of. */
export function withdrawals() {
  return load('withdrawals', /** @type {string[]} */ ([]), 'sessionStorage');
}

/** @param {string} token */
export function withdraw(token) {
  save('withdrawals', [...withdrawals(), token], 'sessionStorage');
  send(token);
}

/** @param {string} token */
async function send(token) {
  await askUntilAnswered(PAGE_LIFE, '/api/quick', { method: 'DELETE', key: token });
  save('withdrawals', withdrawals().filter((other) => other !== token), 'sessionStorage');
}
