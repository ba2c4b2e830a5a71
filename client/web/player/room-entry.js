// One of the player's rooms, as a row in a list of games.
import { playerNames } from '../online/listing.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { HeldSeat } from '../wire.js' */

/**
 * A search is left out: it belongs to the tab in which it runs.
 * @param {HeldSeat[]} rooms
 */
export function roomsToList(rooms) {
  return {
    started: rooms.filter(({ state }) => state.status !== 'waiting').map(roomEntry),
    invites: rooms.filter(({ state }) => state.status === 'waiting' && !state.quick).map(roomEntry),
  };
}

/**
 * @param {HeldSeat} held
 * @returns {Entry}
 */
function roomEntry({ seat, state }) {
  const { room, status, turn, offer, moves } = state;
  const isAsked = Boolean(offer && offer.by !== seat);
  const entry = { href: `/r/${room}`, title: playerNames(state), detail: 'Unfinished', action: 'Resume', due: isAsked || turn === seat };
  if (status === 'waiting') return { ...entry, detail: 'Waiting for an opponent' };
  if (status === 'over') return { ...entry, detail: isAsked ? 'A rematch is offered to you' : 'A rematch is offered', action: 'Open' };
  if (status !== 'playing') return entry;
  const facts = [turn === seat && 'Your turn', isAsked && 'You have an offer', `At move ${moves.length + 1}`];
  return { ...entry, detail: facts.filter(Boolean).join(' · ') };
}
