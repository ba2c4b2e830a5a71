// One of the player's rooms, as a row in a list of games.
import { markedName, shownName } from '../game/names.js';
import { describeTerms } from '../game/variants.js';
import { describeDays } from '../game/wording.js';
import { inWords } from '../slow/time-left.js';
import { isolated } from '../ui/dom.js';
import { byUrgency, msLeft, waitsFor } from '../waiting/games.js';
import { opponentIn } from './opponents.js';
import { ago } from './results.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { HeldSeat, Overview } from '../wire.js' */

/**
 * A search is left out: it belongs to the tab in which it runs. An event stands for its games, since its page leads to each.
 * @param {Overview} overview
 */
export function roomsToList(overview) {
  const { rooms, events = [] } = overview;
  const entered = events.map(({ event, name }) => {
    const due = rooms.some(({ state }) => state.event === event);
    return { href: `/e/${event}`, title: [isolated(name)], detail: due ? 'Event · Your game is on' : 'Event', action: 'Resume', due };
  });
  const isListed = (/** @type {HeldSeat} */ { state }) => state.status !== 'waiting' && !events.some(({ event }) => event === state.event);
  const entry = (/** @type {HeldSeat} */ held) => roomEntry(held, overview);
  return {
    started: [...entered, ...byUrgency(rooms).filter(isListed).map(entry)],
    invites: rooms.filter(({ state }) => state.status === 'waiting' && !state.quick).map(entry),
  };
}

/**
 * @param {HeldSeat} held
 * @param {Overview} overview
 * @returns {Entry}
 */
function roomEntry(held, overview) {
  const { seat, state } = held;
  const other = state.players[2 - seat];
  const awaited = state.challenge ? ['Challenge to ', ...opponentIn(overview, held.opponent)] : ['Your invite'];
  return {
    href: `/r/${state.room}`,
    title: other ? ['Against ', ...markedName(shownName(other.name), state.bots?.[2 - seat])] : awaited,
    detail: [...standing(held), describeTerms(state), held.changed_at && ago(held.changed_at)].filter(Boolean).join(' · '),
    action: state.status === 'over' ? 'Open' : 'Resume',
    game: state,
    due: waitsFor(state, seat),
  };
}

/** @param {HeldSeat} held */
function standing({ seat, state }) {
  const { status, turn, offer, moves, days } = state;
  const isAsked = offer && offer.by !== seat;
  const pace = days && describeDays(days);
  if (status === 'waiting') return [state.challenge ? 'Waiting for an answer' : 'Waiting for an opponent', pace];
  if (status === 'over') return [isAsked ? 'A rematch is offered to you' : 'A rematch is offered'];
  if (status !== 'playing') return ['Unfinished'];
  const left = msLeft(state);
  const time = left === Infinity ? pace : `${turn === seat ? '' : 'They have '}${inWords(left)} left`;
  return [turn === seat && 'Your turn', isAsked && 'You have an offer', time, `At move ${moves.length + 1}`];
}
