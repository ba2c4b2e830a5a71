// What a room's state means to one reader, in words.
import { shownName } from '../game/names.js';
import { endingText, nameOf, otherSeat, subject, turnText } from '../game/wording.js';
import { describeClock } from './clocks.js';
/** @import { SeatView } from '../game/seats.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Seat, State } from '../wire.js' */

/**
 * @param {State} state
 * @param {Seat | null} you
 * @param {Seat} seat
 * @param {boolean} unread Whether the chat has lines that the reader has not seen.
 * @returns {SeatView}
 */
export function seatView({ players, clock, bots }, you, seat, unread) {
  const player = players[seat - 1];
  if (!player) return { name: 'Free seat', note: describeClock(clock) };
  const away = !player.connected && seat !== you;
  const wrote = unread && Boolean(you) && seat !== you;
  const ofOther = away ? `Player ${seat}, ${player.gone ? 'gone' : 'offline'}` : wrote ? 'New in the chat' : `Player ${seat}`;
  const note = seat === you ? `You are Player ${seat}` : ofOther;
  const scored = players.some((player) => player?.wins);
  return { name: shownName(player.name), isBot: bots?.[seat - 1], note, away: away || wrote, wins: scored ? player.wins : undefined };
}

/**
 * @param {State} state
 * @param {Seat | null} you
 * @returns {Child[]}
 */
export function statusText(state, you) {
  const people = peopleOf(state, you);
  if (state.result) return endingText(state, state.result, people);
  if (state.turn) return turnText(state.turn, people);
  if (state.status !== 'waiting') return ['The game is on hold'];
  return you ? ['Waiting for an opponent…'] : [subject(1, people), state.players[0]?.connected ? ' is waiting to play' : ' has opened this game, but is away now'];
}

/**
 * @param {State} state
 * @param {Seat | null} you
 */
export function titleText(state, you) {
  if (you && state.turn === you) return '● Your turn';
  if (you && state.offer && state.offer.by !== you) return '● You have an offer';
  const people = peopleOf(state, you);
  return state.players[1] ? `${nameOf(1, people)} v ${nameOf(2, people)}` : 'Waiting for an opponent';
}

/**
 * What has happened between two states that neither the moves nor the status line will say.
 * @param {State} before
 * @param {State} state
 * @param {Seat | null} you
 * @returns {Child[] | null}
 */
export function news(before, state, you) {
  const yourSeat = you && ` You play seat ${you}.`;
  if (state.game !== before.game) return ['A new game has started.', yourSeat];
  if (before.status === 'waiting' && state.status !== 'waiting') return ['The game has started.', yourSeat];
  if (!you) return null;
  const other = otherSeat(you);
  const connected = state.players[other - 1]?.connected;
  if (connected === before.players[other - 1]?.connected || state.players[other - 1]?.gone) return null;
  return [subject(other, peopleOf(state, you)), connected ? ' is back.' : ' is no longer connected.'];
}

/**
 * What has happened between two states that everyone should see in words.
 * @param {State} before
 * @param {State} state
 * @param {Seat | null} you
 */
export function notice(before, state, you) {
  const isGone = (/** @type {State} */ { players }) => you && players[2 - you]?.gone;
  return isGone(state) && !isGone(before) ? 'Your opponent has left for good.' : null;
}

/**
 * Whether the game ended before it had begun. It then counts for nothing, and has no replay.
 * @param {Pick<State, 'result'>} state
 */
export function isCalledOff({ result }) {
  return result?.reason === 'abandoned' && !result.winner;
}

/**
 * @param {State} state
 * @param {Seat | null} you
 */
export function peopleOf(state, you) {
  return { you, names: state.players.map((player) => player?.name) };
}
