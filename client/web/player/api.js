// The routes that a player's key opens.
import { noteSeatsGiven, seatsOfNoPlayer } from '../online/memory.js';
import { ask } from '../ui/api.js';
import { playerKey } from './key.js';
/** @import { Answer, Question } from '../ui/api.js' */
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

/** @returns {Promise<Answer<Blob>>} */
export function fetchCsv() {
  return ask('/api/me/games.csv', { key: playerKey(), read: (response) => response.blob() });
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
  return { ok: true, body: null };
}

/**
 * Gives all that this browser's player has to another.
 * @param {string} heir That player's key.
 */
export function mergeInto(heir) {
  return askUntilDone('/api/me/merge', { method: 'POST', key: heir, json: { key: playerKey() } });
}

export async function erasePlayer() {
  // A seat that is not the player's yet would keep the name.
  const given = await giveHeldSeats();
  return given.ok ? askUntilDone('/api/me', { method: 'DELETE', key: playerKey() }) : given;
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
