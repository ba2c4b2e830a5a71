// Where discs lie. This is drawing only: wins and legal moves are judged in Rust.
// A move is one character: a column's digit for a drop, and `a` to `i` for a pop.
/** @import { Seat } from '../wire.js' */

/** @typedef {{ column: number, row: number }} Place */
/** @typedef {Seat[][]} Stacks Each column's discs, from the bottom. */

/**
 * From 1 to `count`.
 * @param {number} count
 */
export function upTo(count) {
  return Array.from({ length: count }, (_, index) => index + 1);
}

/** @param {string} move */
export function isPop(move) {
  return move >= 'a';
}

/** @param {string} move */
export function columnOf(move) {
  return parseInt(move, 36) - (isPop(move) ? 9 : 0);
}

/** @param {number} column */
export function popIn(column) {
  return (column + 9).toString(36);
}

/**
 * @param {string[]} board A state's: its rows as text, top first.
 * @returns {Stacks}
 */
export function stacksOf(board) {
  return [...board[0]].map((_, index) => /** @type {Seat[]} */ (board.map((row) => Number(row[index])).filter(Boolean).reverse()));
}

/**
 * For a position that no state gives, as in a replay.
 * @param {string} moves
 * @param {number} columns
 */
export function stacksAfter(moves, columns) {
  /** @type {Stacks} */
  const stacks = upTo(columns).map(() => []);
  [...moves].forEach((move, ply) => (isPop(move) ? stacks[columnOf(move) - 1].shift() : stacks[columnOf(move) - 1].push(seatAt(ply))));
  return stacks;
}

/**
 * The cell that a next move would fill, or pop.
 * @param {string} moves
 * @param {string} move
 * @returns {Place}
 */
export function placeOf(moves, move) {
  const column = columnOf(move);
  return { column, row: isPop(move) ? 1 : stacksAfter(moves, 9)[column - 1].length + 1 };
}

/**
 * The seat that moves after `ply` moves.
 * @param {number} ply
 * @returns {Seat}
 */
export function seatAt(ply) {
  return ply % 2 === 0 ? 1 : 2;
}

/**
 * How many moves there were before the last one of `seat`. It is negative if there is none.
 * @param {string} moves
 * @param {Seat} seat
 */
export function plyBeforeLastOf(moves, seat) {
  return moves.length - (seatAt(moves.length) === seat ? 2 : 1);
}

/** @param {Seat} seat */
export function colourOf(seat) {
  return seat === 1 ? 'red' : 'black';
}
