// The Rust rules, for pages that have no server to judge their game.
import { downloadFile } from '../ui/download.js';
import { default as instantiate, isOver, problem, winner, winningCells } from '../wasm/rules.js';
/** @import { Cell, GameResult, Seat } from '../wire.js' */

const EMPTY_MODULE = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
const TOO_OLD = 'This browser is too old for this page, or has WebAssembly turned off. Online games still work.';

/** `problem` says why moves are not a legal game, and `result` how one has ended. Both need `loadRules` to have resolved. */
export const rules = { problem, result };

/** If it rejects, the error's message is a sentence for the reader. */
export async function loadRules() {
  try {
    // Safari before 16 has WebAssembly, but refuses to compile any under our security policy.
    await WebAssembly.compile(EMPTY_MODULE);
  } catch (cause) {
    throw new Error(TOO_OLD, { cause });
  }
  try {
    await instantiate({ module_or_path: await downloadFile(new URL('../wasm/rules_bg.wasm', import.meta.url)) });
  } catch (/** @type {any} */ cause) {
    throw new Error(`The rules could not be loaded. ${cause.advice ?? 'Check your connection.'}`, { cause });
  }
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
