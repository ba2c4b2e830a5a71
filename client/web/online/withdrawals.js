// The searches that were cancelled. A socket may be dead and not know it, so each also ends over
// HTTP, and this tab's pages go on trying until the server has answered.
import { askUntilAnswered } from '../ui/background.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { load, save } from '../ui/storage.js';

/** @typedef {[token: string, joined?: string | null]} Withdrawal */

withdrawals().forEach(send);

/** Those that the server has yet to hear of. */
function withdrawals() {
  return load('withdrawals', /** @type {Withdrawal[]} */ ([]), 'sessionStorage');
}

/** @param {Withdrawal} withdrawal */
export function withdraw(...withdrawal) {
  save('withdrawals', [...withdrawals(), withdrawal], 'sessionStorage');
  send(withdrawal);
}

/** @param {Withdrawal} withdrawal */
async function send([token, room]) {
  await askUntilAnswered(PAGE_LIFE, `/api/quick${room ? `?${new URLSearchParams({ room })}` : ''}`, { method: 'DELETE', key: token });
  save('withdrawals', withdrawals().filter(([other]) => other !== token), 'sessionStorage');
}
