// Which games wait for the player. The service worker, which can import nothing, has the same rule.
/** @import { HeldSeat, Overview, Seat, State } from '../wire.js' */

/**
 * @param {State} state
 * @param {Seat} seat
 */
export function waitsFor({ turn, offer }, seat) {
  return turn === seat || Boolean(offer && offer.by !== seat);
}

/**
 * The time that the side to move has left, which may have no end.
 * @param {State} state
 */
export function msLeft({ move_by: moveBy, clock }) {
  return moveBy?.in_ms ?? (clock?.running ? clock.remaining_ms[clock.running - 1] : Infinity);
}

/**
 * The player's turns, and then the offers to them. Of the turns, the one that is nearest to being lost comes first.
 * @param {HeldSeat[]} rooms In the server's order, which is that apart from the deadlines.
 */
export function byUrgency(rooms) {
  const deadline = (/** @type {HeldSeat} */ { state, seat }) => Math.min(state.turn === seat ? msLeft(state) : Infinity, Number.MAX_SAFE_INTEGER);
  return [...rooms].sort((one, other) => deadline(one) - deadline(other));
}

/**
 * The page on which a room's game is played.
 * @param {Pick<State, 'room' | 'event'>} state
 */
export function pathOf({ room, event }) {
  return event ? `/e/${event}` : `/r/${room}`;
}

/**
 * The pages of the games that wait, in the order in which to visit them.
 * @param {Overview} overview
 */
export function waitingPaths({ rooms, challenges = [] }) {
  return [...byUrgency(rooms).filter(({ state, seat }) => waitsFor(state, seat)), ...challenges].map(({ state }) => pathOf(state));
}
