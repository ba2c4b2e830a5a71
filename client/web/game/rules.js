// The Rust rules, for pages that have no server to judge their game.
import instantiate, { isOver, problem, winner, winningCells } from '../wasm/rules.js';
/** @import { Cell, GameResult, Seat } from '../wire.js' */

/**
 * @typedef {object} Rules
 * @property {(moves: string) => string | undefined} problem Why these moves are not a legal game.
 * @property {(moves: string) => GameResult | null} result How a legal game has ended, if it has.
 */

/** @returns {Promise<Rules>} */
export async function loadRules() {
  await instantiate();
  return { problem, result };
}

/**
 * @param {string} moves
 * @returns {GameResult | null}
 */
function result(moves) {
  if (!isOver(moves)) return null;
  const seat = /** @type {Seat | undefined} */ (winner(moves));
  const flat = winningCells(moves);
  /** @type {Cell[]} */
  const line = Array.from({ length: flat.length / 2 }, (_, index) => [flat[2 * index], flat[2 * index + 1]]);
  return { winner: seat ?? null, reason: seat ? 'four' : 'full', line };
}
