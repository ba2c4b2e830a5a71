// The changes to the player as a whole, which only `/me` offers.
import { giveHeldEvents } from '../event/organised.js';
import { isKeyInUse } from '../online/memory.js';
import { ask, askUntilDone } from '../ui/api.js';
import { save } from '../ui/storage.js';
import { askCookie, merge, playerKey, replaceKey, secureKey } from './key.js';
import { giveKeylessSeats } from './migration.js';
/** @import { Answer } from '../ui/api.js' */

/** @type {import('../ui/api.js').Failure} */
export const REPLACED_LINK = { ok: false, missing: true, code: 'replaced', message: 'This link has been replaced, and someone else may have it. Open the new one.' };

/**
 * Makes this browser's player one with another.
 * @param {string} heir That player's key.
 * @returns {Promise<Answer<unknown>>}
 */
export async function mergeInto(heir) {
  /** @type {Answer<{ replaced: boolean }>} */
  const standing = await ask('/api/me/key', { key: heir });
  if (!standing.ok) return standing;
  if (standing.body.replaced) return REPLACED_LINK;
  let answer = await gather();
  if (answer.ok && isKeyInUse()) answer = await merge(playerKey(), heir);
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
