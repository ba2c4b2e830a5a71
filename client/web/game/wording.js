// The sentences of the status line, and words that pages share.
import { isolated } from '../ui/dom.js';
import { isAmbiguous } from './names.js';
import { bothHaveMoved } from './variants.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { GameResult, Seat } from '../wire.js' */

/**
 * @typedef {object} People
 * @property {(string | undefined)[]} [names] By seat.
 * @property {Seat | null} [you] The reader's seat.
 */

/** @type {Record<string, string | undefined>} */
const HOW_WON = {
  four: ' with four in a row',
  resign: ' by resignation',
  time: ' on time',
  // The server has one reason for leaving and for stalling.
  abandoned: ' after the opponent stopped playing',
};

/** @type {Record<string, string | undefined>} */
const WITHOUT_WINNER = {
  full: "It's a tie: the board is full",
  repetition: "It's a tie: the same position came up three times",
  length: "It's a tie: 400 moves have been made",
  agreed: "It's a tie, by agreement",
  abandoned: 'The game was called off',
};

/**
 * What to call someone. Where their name would mislead, their seat tells them apart.
 * @param {Seat} seat
 * @param {People} people
 */
export function nameOf(seat, { names = [] }) {
  const name = names[seat - 1];
  return name && !isAmbiguous(name, names[2 - seat]) ? name : `Player ${seat}`;
}

/**
 * @param {Seat} seat
 * @param {People} people
 */
export function subject(seat, people) {
  return seat === people.you ? 'You' : isolated(nameOf(seat, people));
}

/**
 * @param {Seat} turn
 * @param {People} [people]
 * @returns {Child[]}
 */
export function turnText(turn, people = {}) {
  if (turn === people.you) return ['Your turn'];
  const name = nameOf(turn, people);
  return [isolated(name), "'s turn", name !== `Player ${turn}` && ` (Player ${turn})`];
}

/**
 * @param {GameResult} result
 * @param {People} [people]
 * @returns {Child[]}
 */
export function resultText({ winner, reason }, people = {}) {
  if (!winner) return [WITHOUT_WINNER[reason] ?? 'The game is over'];
  const youLeft = reason === 'abandoned' && people.you === otherSeat(winner);
  return [subject(winner, people), ` won${youLeft ? ' after you stopped playing' : (HOW_WON[reason] ?? '')}`];
}

/**
 * The same for a room's game, which may be an event's, or have days a move.
 * @param {import('./variants.js').Game & { event?: string | null, days?: number | null }} game
 * @param {GameResult} result
 * @param {People} people
 * @returns {Child[]}
 */
export function endingText(game, result, people) {
  if (game.days && result.reason === 'time') return [...resultText(result, people), `: no move in ${counted(game.days, 'day')}`];
  const winner = game.event && !bothHaveMoved(game) && result.reason === 'abandoned' && result.winner;
  return winner ? [subject(winner, people), ' won, as a first move was not made in time'] : resultText(result, people);
}

/**
 * "1 game", "1,200 games".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {Seat} seat
 * @returns {Seat}
 */
export function otherSeat(seat) {
  return seat === 1 ? 2 : 1;
}

/** @param {number} days */
export function describeDays(days) {
  return `${counted(days, 'day')} a move`;
}
