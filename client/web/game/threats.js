// Fours that are one or two moves away. The rules judge every one: this only tries moves on them.
import { COLUMNS, nextDisc } from '../board/discs.js';
import { rules } from './rules.js';
/** @import { Pointer } from '../board/board.js' */
/** @import { Cell } from '../wire.js' */

/** @typedef {{ column: number, row: number, line: Cell[] }} Threat An empty cell, and the four that a disc there makes. */

/**
 * Where the side to move makes four at once.
 * @param {string} moves
 * @returns {Threat[]}
 */
export function winningMoves(moves) {
  return COLUMNS.flatMap((column) => {
    const result = rules.result(moves + column);
    return result?.winner ? [{ ...nextDisc(moves, column), line: result.line }] : [];
  });
}

/**
 * Where the side that has just moved would make four, if it were left alone. Nobody may pass, so
 * each column is tried after a move in some other one.
 * @param {string} moves
 * @returns {Threat[]}
 */
export function threatsAgainst(moves) {
  const waiting = COLUMNS.filter((column) => !rules.problem(moves + column) && !rules.result(moves + column));
  const fours = waiting.slice(0, 2).flatMap((elsewhere) => winningMoves(moves + elsewhere).filter(({ column }) => column !== elsewhere));
  return COLUMNS.flatMap((column) => fours.find((four) => four.column === column) ?? []);
}

/**
 * A move with which the side to move threatens four in two columns, so that no answer helps.
 * @param {string} moves
 */
export function doubleThreat(moves) {
  const forks = COLUMNS.map((column) => ({ column, threats: threatsAgainst(moves + column) }));
  return forks.find(({ column, threats }) => threats.length > 1 && !winningMoves(moves + column).length);
}

/** @param {Threat[]} threats */
export function columnsOf(threats) {
  const columns = new Intl.ListFormat('en-GB').format(threats.map(({ column }) => String(column)));
  return `${threats.length > 1 ? 'columns' : 'column'} ${columns}`;
}

/**
 * @param {Threat[]} threats
 * @returns {Pointer[]}
 */
export function pointAt(threats) {
  /** @type {(kind: Pointer['kind'], cell: { column: number, row: number }) => Pointer} */
  const pointer = (kind, { column, row }) => ({ column, row, kind });
  const lines = threats.flatMap(({ line }) => line.map(([column, row]) => pointer('lined', { column, row })));
  return [...lines, ...threats.map((threat) => pointer('threat', threat))];
}
