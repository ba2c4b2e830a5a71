// Fours that are one or two moves away. The rules judge every one: this only tries moves on them.
import { COLUMNS, nextDisc } from '../board/discs.js';
import { rules } from '../game/rules.js';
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
