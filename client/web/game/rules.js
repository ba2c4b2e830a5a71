// The Rust rules, for pages that have no server to judge their game. All here need `loadRules` to have resolved.
import { popIn, upTo } from '../board/discs.js';
import { downloadFile } from '../ui/download.js';
import { ending, default as instantiate, opening, problem } from '../wasm/rules.js';
/** @import { Cell, GameResult, Seat } from '../wire.js' */
/** @import { Rules } from './variants.js' */

const EMPTY_MODULE = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
const TOO_OLD = 'This browser is too old for this page, or has WebAssembly turned off. Online games still work.';
/** By the numbers that the module gives. @type {GameResult['reason'][]} */
const REASONS = ['four', 'four', 'full', 'repetition', 'length'];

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
 * Why `moves` are not a legal game, if they are not.
 * @param {Rules} rules
 * @param {string} moves
 */
export function problemOf({ columns, rows, pop_out: popOut }, moves) {
  return problem(columns, rows, popOut, moves);
}

/**
 * @param {Rules} rules
 * @param {string} moves
 * @returns {GameResult | null}
 */
export function resultOf({ columns, rows, pop_out: popOut }, moves) {
  const [how, ...flat] = ending(columns, rows, popOut, moves);
  if (!how) return null;
  /** @type {Cell[]} */
  const line = Array.from({ length: flat.length / 2 }, (_, index) => [flat[2 * index], flat[2 * index + 1]]);
  return { winner: line.length ? /** @type {Seat} */ (how) : null, reason: REASONS[how - 1], line };
}

/**
 * The drops from left to right, and then the pops.
 * @param {Rules} rules
 * @param {string} moves
 */
export function legalMoves(rules, moves) {
  const columns = upTo(rules.columns);
  return [...columns.map(String), ...(rules.pop_out ? columns.map(popIn) : [])].filter((move) => !problemOf(rules, moves + move));
}

/**
 * The discs with which a game begins.
 * @param {Rules} rules
 * @param {number} number Any one picks an opening, and the next picks another.
 */
export function openingOf({ start }, number) {
  return start === 'balanced' ? opening(number) : '';
}
