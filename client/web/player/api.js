// The routes that a player's key opens.
import { noteSeatsGiven, seatsOfNoPlayer } from '../online/memory.js';
import { NOTHING_TO_DO, ask } from '../ui/api.js';
import { playerKey } from './key.js';
/** @import { Answer } from '../ui/api.js' */
/** @import { History, Overview } from '../wire.js' */

/** A room may have two tokens, and the server takes 100 at a time. */
const ROOMS_AT_ONCE = 50;

/** @returns {Promise<Answer<Overview>>} */
export function fetchOverview(key = playerKey()) {
  return ask('/api/me', { key });
}

/**
 * @param {number} limit
 * @param {{ before?: string | null, key?: string }} [options]
 * @returns {Promise<Answer<History>>}
 */
export function fetchHistory(limit, { before, key = playerKey() } = {}) {
  return ask(`/api/me/games?limit=${limit}${before ? `&before=${encodeURIComponent(before)}` : ''}`, { key });
}

/**
 * Gives the player the seats that this browser took before it had a key.
 * @returns {Promise<Answer<unknown>>}
 */
export async function giveHeldSeats() {
  const held = seatsOfNoPlayer();
  for (let from = 0; from < held.length; from += ROOMS_AT_ONCE) {
    const part = held.slice(from, from + ROOMS_AT_ONCE);
    const seats = part.flatMap(({ room, token, second }) => (second ? [token, second] : [token]).map((token) => ({ room, token })));
    const answer = await ask('/api/me/seats', { method: 'POST', key: playerKey(), json: { seats } });
    if (!answer.ok) return answer;
    noteSeatsGiven(part.map((seat) => seat.room));
  }
  return NOTHING_TO_DO;
}
