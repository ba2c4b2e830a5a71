// Where discs lie. This is drawing only: wins and legal moves are judged in Rust.
/** @import { Seat } from '../wire.js' */

/** @typedef {{ column: number, row: number, seat: Seat }} Disc */

export const COLUMNS = [1, 2, 3, 4, 5, 6, 7];
export const ROWS_FROM_TOP = [6, 5, 4, 3, 2, 1];

/**
 * The discs of a game, in the order played.
 * @param {string} moves
 * @returns {Disc[]}
 */
export function discsOf(moves) {
  const heights = COLUMNS.map(() => 0);
  return [...moves].map(Number).map((column, ply) => ({ column, row: ++heights[column - 1], seat: seatAt(ply) }));
}

/**
 * The disc that a move in `column` would add.
 * @param {string} moves
 * @param {number} column
 */
export function nextDisc(moves, column) {
  return discsOf(moves + column)[moves.length];
}

/**
 * The seat that moves when `ply` discs are on the board.
 * @param {number} ply
 * @returns {Seat}
 */
export function seatAt(ply) {
  return ply % 2 === 0 ? 1 : 2;
}

/**
 * @param {string} moves
 * @param {number} column
 */
export function isFull(moves, column) {
  return discsOf(moves).some((disc) => disc.column === column && disc.row === ROWS_FROM_TOP[0]);
}

/** @param {Seat} seat */
export function colourOf(seat) {
  return seat === 1 ? 'red' : 'black';
}
