// The changes to the player as a whole, which only `/me` offers.
import { giveHeldEvents } from '../event/organised.js';
import { isKeyInUse } from '../online/memory.js';
import { askUntilDone } from '../ui/api.js';
import { save } from '../ui/storage.js';
import { askCookie, playerKey, replaceKey, secureKey } from './key.js';
import { giveKeylessSeats } from './migration.js';
/** @import { Answer } from '../ui/api.js' */

/**
 * Makes this browser's player one with another.
 * @param {string} heir That player's key.
 */
export async function mergeInto(heir) {
  let answer = await gather();
  if (answer.ok && isKeyInUse()) answer = await askUntilDone('/api/me/merge', { method: 'POST', key: heir, json: { key: playerKey() } });
  if (answer.ok) save('linkWasReplaced', false);
  return answer;
}

export async function replaceLink() {
  const gathered = await gather();
  return gathered.ok ? replaceKey() : gathered;
}

export async function erasePlayer() {
  const gathered = await gather();
  const erased = gathered.ok ? await askUntilDone('/api/me', { method: 'DELETE', key: playerKey() }) : gathered;
  return erased.ok ? askCookie('DELETE') : erased;
}

/**
 * Whatever this browser holds that is not the player's yet would be left out of a change.
 * @returns {Promise<Answer<unknown>>}
 */
async function gather() {
  const secured = await secureKey({ afresh: true });
  const seats = secured.ok ? await giveKeylessSeats(playerKey()) : secured;
  return seats.ok ? giveHeldEvents() : seats;
}
