// The changes to the player as a whole, which only `/me` offers.
import { knownEvents, noteEvent } from '../event/memory.js';
import { giveHeldEvents } from '../event/organised.js';
import { isKeyInUse, newToken } from '../online/memory.js';
import { ask } from '../ui/api.js';
import { matchCookie, playerKey, takeKey } from './key.js';
import { giveKeylessSeats } from './migration.js';
/** @import { Answer, Question } from '../ui/api.js' */

/**
 * Makes this browser's player one with another.
 * @param {string} heir That player's key.
 */
export async function mergeInto(heir) {
  const gathered = await gather();
  return gathered.ok && isKeyInUse() ? merge(playerKey(), heir) : gathered;
}

/** Ends every key of the player, and gives this browser a new one. */
export async function replaceKey() {
  const gathered = await gather();
  if (!gathered.ok) return gathered;
  const [old, key] = [playerKey(), newToken()];
  // With the new key linked first, this browser has one that works whichever answer is lost.
  const linked = await merge(key, old);
  if (linked.ok) takeKey(key);
  else if (linked.code !== 'too_many_keys') return linked;
  const replaced = await askUntilDone('/api/me/key', { method: 'POST', key: old, json: { key } });
  if (!replaced.ok) return replaced;
  takeKey(key);
  for (const { event } of knownEvents().reverse()) noteEvent(event, { entrant: undefined });
  await matchCookie();
  return replaced;
}

export async function erasePlayer() {
  const gathered = await gather();
  const erased = gathered.ok ? await askUntilDone('/api/me', { method: 'DELETE', key: playerKey() }) : gathered;
  if (!erased.ok) return erased;
  const cleared = await ask('/key', { method: 'DELETE' });
  // An origin that is refused has never had the cookie.
  return !cleared.ok && cleared.code === 'bad_origin' ? erased : cleared;
}

/**
 * Whatever this browser holds that is not the player's yet would be left out of a change.
 * @returns {Promise<Answer<unknown>>}
 */
async function gather() {
  const matched = await matchCookie();
  const seats = matched.ok ? await giveKeylessSeats(playerKey()) : matched;
  return seats.ok ? giveHeldEvents() : seats;
}

/**
 * @param {string} other
 * @param {string} heir
 */
function merge(other, heir) {
  return askUntilDone('/api/me/merge', { method: 'POST', key: heir, json: { key: other } });
}

/**
 * With a long history the server answers 202 after some seconds, and 204 to a repeat once it is done.
 * @param {string} path
 * @param {Question} question
 * @returns {Promise<Answer<unknown>>}
 */
async function askUntilDone(path, question) {
  const answer = await ask(path, { ...question, read: async (response) => response.status });
  return answer.ok && answer.body === 202 ? askUntilDone(path, question) : answer;
}
