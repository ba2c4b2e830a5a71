// The rows of the start page's list of this browser's games.
import { playerNames } from '../online/listing.js';
import { forgetRoom, heldSeats, pastGames } from '../online/memory.js';
import { getJson } from '../ui/api.js';
import { isolated } from '../ui/dom.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { State } from '../wire.js' */

const UNFINISHED_SHOWN = 10;
const FINISHED_SHOWN = 5;

/**
 * This browser's unfinished games, as the server has them now, and then its recent ones.
 * @returns {Promise<Entry[]>}
 */
export async function ownGames() {
  const held = heldSeats().filter((seat) => !seat.over).slice(0, UNFINISHED_SHOWN);
  const unfinished = await Promise.all(held.map((seat) => heldGame(seat.room)));
  const finished = pastGames().slice(0, FINISHED_SHOWN).map(({ room, game, opponent, outcome }) => ({
    href: `/r/${room}/${game}`,
    title: ['Against ', isolated(opponent)],
    detail: outcome,
    action: 'Replay',
  }));
  return [...unfinished.flat(), ...finished];
}

/**
 * @param {string} room
 * @returns {Promise<Entry[]>} Nothing for a room that has expired.
 */
async function heldGame(room) {
  /** @type {import('../ui/api.js').Answer<State>} */
  const answer = await getJson(`/api/rooms/${room}`);
  const entry = { href: `/r/${room}`, title: [`Room ${room}`], detail: 'Unfinished', action: 'Resume' };
  if (!answer.ok) {
    if (answer.missing) forgetRoom(room);
    return answer.missing ? [] : [entry];
  }
  const { status, moves } = answer.body;
  const details = { waiting: 'Waiting for an opponent', playing: `At move ${moves.length + 1}`, over: 'Ended while you were away' };
  return [{ ...entry, title: playerNames(answer.body), detail: details[status] ?? entry.detail, action: status === 'over' ? 'Open' : 'Resume' }];
}
