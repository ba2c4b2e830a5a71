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
export function seatView(state, you, seat, unread) {
  const { players, clock, days, bots, ratings, first } = asDealt(state);
  const player = players[seat - 1];
  if (!player) return { name: emptySeatName(state), note: describeClock(clock, days) };
  const who = { name: shownName(player.name), isBot: bots?.[seat - 1], rating: ratings?.[seat - 1] };
  if (first) return { ...who, note: first === 'guest' ? `${you ? 'You will' : 'Will'} be Player 2` : 'Seats are drawn by lot' };
  const away = !player.connected && seat !== you;
  const wrote = unread && Boolean(you) && seat !== you;
  const ofOther = away ? `Player ${seat}, ${player.gone ? 'gone' : 'offline'}` : wrote ? 'New in the chat' : `Player ${seat}`;
  const note = seat === you ? `You are Player ${seat}` : ofOther;
  const scored = players.some((player) => player?.wins);
  return { ...who, note, away: away || wrote, wins: scored ? player.wins : undefined };
}

/** @param {State} state */
export function emptySeatName({ challenge }) {
  return challenge ? 'Reserved' : 'Free seat';
}

/**
 * A host waits in seat 1, but is shown in the seat that they have chosen.
 * @param {State} state
 * @returns {State}
 */
export function asDealt(state) {
  const { first, players, bots, ratings } = state;
  return first === 'guest' ? { ...state, players: [players[1], players[0]], bots: bots && [bots[1], bots[0]], ratings: ratings && [ratings[1], ratings[0]] } : state;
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
  const host = state.first && nameOf(1, people) === 'Player 1' ? 'The host' : subject(1, people);
  return you ? ['Waiting for an opponent…'] : [host, state.players[0]?.connected ? ' is waiting to play' : ' has opened this game, but is away now'];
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
  const own = state.ratings?.[you - 1];
  if (own?.change && !before.result) return [`Your rating is now ${own.rating}.`];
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
  if (isGone(state) && !isGone(before)) return 'Your opponent has left for good.';
  if (state.game !== before.game) return null;
  if (state.swapped && !before.swapped) {
    if (!you) return 'The players have swapped seats.';
    return you === 1 ? 'You have swapped: you are now Player 1, with red.' : 'Your opponent has swapped: you are now Player 2, with black.';
  }
  if (before.first && you && !state.first) return `The seats are dealt: you are Player ${you}.`;
  if (state.moves.startsWith(before.moves)) return null;
  return before.moves.length - state.moves.length === 2 ? 'The last two moves were taken back.' : 'A move was taken back.';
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
