// Fours that are one or two moves away. The rules judge every one: this only tries moves on them.
import { columnOf, isPop, placeOf, seatAt } from '../board/discs.js';
import { legalMoves, resultOf } from './rules.js';
/** @import { Pointer } from '../board/board.js' */
/** @import { Cell } from '../wire.js' */
/** @import { Rules } from './variants.js' */

/** @typedef {{ move: string, column: number, row: number, line: Cell[] }} Threat A move, its cell, and the four that it makes. */

/**
 * How the side to move makes four at once.
 * @param {Rules} rules
 * @param {string} moves
 * @returns {Threat[]}
 */
export function winningMoves(rules, moves) {
  return legalMoves(rules, moves).flatMap((move) => {
    const result = resultOf(rules, moves + move);
    return result?.winner === seatAt(moves.length) ? [{ move, ...placeOf(moves, move), line: result.line }] : [];
  });
}

/**
 * How the side that has just moved would make four, if it were left alone. Nobody may pass, so
 * each column is tried after a move in some other one.
 * @param {Rules} rules
 * @param {string} moves
 * @returns {Threat[]}
 */
export function threatsAgainst(rules, moves) {
  const waiting = legalMoves(rules, moves).filter((move) => !isPop(move) && !resultOf(rules, moves + move));
  const fours = waiting.slice(0, 2).flatMap((elsewhere) => winningMoves(rules, moves + elsewhere).filter(({ column }) => column !== columnOf(elsewhere)));
  return [...new Map(fours.map((four) => [four.move, four])).values()].sort((one, other) => (one.move < other.move ? -1 : 1));
}

/**
 * A move with which the side to move threatens four in two ways.
 * @param {Rules} rules
 * @param {string} moves
 */
export function doubleThreat(rules, moves) {
  const forks = legalMoves(rules, moves).map((move) => ({ move, threats: threatsAgainst(rules, moves + move) }));
  return forks.find(({ move, threats }) => threats.length > 1 && !winningMoves(rules, moves + move).length);
}

/**
 * "in columns 3 and 7", or "by popping column 2".
 * @param {Threat[]} threats
 * @param {string} [both] A word to put before two columns.
 */
export function howMade(threats, both = '') {
  const ways = ['in', 'by popping'].flatMap((way, index) => {
    const columns = threats.filter(({ move }) => isPop(move) === index > 0).map(({ column }) => String(column));
    const noun = columns.length > 1 ? `${columns.length === 2 ? both : ''}columns` : 'column';
    return columns.length ? `${way} ${noun} ${new Intl.ListFormat('en-GB').format(columns)}` : [];
  });
  return ways.join(', and ');
}

/**
 * @param {Threat[]} threats
 * @returns {Pointer[]}
 */
export function pointAt(threats) {
  /** @type {(kind: Pointer['kind'], cell: { column: number, row: number }) => Pointer} */
  const pointer = (kind, { column, row }) => ({ column, row, kind });
  // The disc that a pop brings into a line is still one higher.
  const lines = threats.flatMap(({ move, line }) => line.map(([column, row]) => pointer('lined', { column, row: isPop(move) && column === columnOf(move) ? row + 1 : row })));
  return [...lines, ...threats.map((threat) => pointer('threat', threat))];
}

/**
 * @param {string} moves
 * @param {string} move The next one, or `tie`, which has no cell.
 * @param {Pointer['kind']} kind
 * @returns {Pointer[]}
 */
export function pointAtMove(moves, move, kind) {
  return move === 'tie' ? [] : [{ ...placeOf(moves, move), kind }];
}
