// One of the player's rooms, as a row in a list of games.
import { describeRules } from '../game/variants.js';
import { playerNames } from '../online/listing.js';
import { isolated } from '../ui/dom.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { HeldSeat, Overview } from '../wire.js' */

/**
 * A search is left out: it belongs to the tab in which it runs. An event stands for its games, since its page leads to each.
 * @param {Overview} overview
 */
export function roomsToList({ rooms, events = [] }) {
  const entered = events.map(({ event, name }) => {
    const due = rooms.some(({ state }) => state.event === event);
    return { href: `/e/${event}`, title: [isolated(name)], detail: due ? 'Event · Your game is on' : 'Event', action: 'Resume', due };
  });
  const isListed = (/** @type {HeldSeat} */ { state }) => state.status !== 'waiting' && !events.some(({ event }) => event === state.event);
  return {
    started: [...entered, ...rooms.filter(isListed).map(roomEntry)],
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
  if (status === 'waiting') return { ...entry, detail: ['Waiting for an opponent', describeRules(state)].filter(Boolean).join(' · ') };
  if (status === 'over') return { ...entry, detail: isAsked ? 'A rematch is offered to you' : 'A rematch is offered', action: 'Open' };
  if (status !== 'playing') return entry;
  const facts = [turn === seat && 'Your turn', isAsked && 'You have an offer', `At move ${moves.length + 1}`, describeRules(state)];
  return { ...entry, detail: facts.filter(Boolean).join(' · ') };
}
