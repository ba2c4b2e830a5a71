// The rows of the start page's two lists.
import { describeClock } from '../online/clocks.js';
import { forgetRoom, heldSeats, pastGames } from '../online/memory.js';
import { getJson } from '../ui/api.js';
import { isolated } from '../ui/dom.js';
/** @import { Listing, State } from '../wire.js' */
/** @import { Entry } from './game-list.js' */

const UNFINISHED_SHOWN = 10;
const FINISHED_SHOWN = 5;

/**
 * @param {Listing} listing
 * @returns {Entry}
 */
export function publicGame(listing) {
  const { room, status, spectators, clock } = listing;
  const open = status === 'waiting';
  const facts = [describeClock(clock), status === 'over' && 'finished', spectators && `${spectators} watching`];
  return {
    href: open ? `/r/${room}` : `/r/${room}?watch`,
    title: names(listing),
    detail: facts.filter(Boolean).join(' · '),
    action: open ? 'Join' : 'Watch',
  };
}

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
  return [{ ...entry, title: names(answer.body), detail: details[status], action: status === 'over' ? 'Open' : 'Resume' }];
}

/** @param {Listing} listing */
function names({ players: [first, second] }) {
  return second ? [isolated(first.name), ' v ', isolated(second.name)] : [isolated(first.name)];
}
