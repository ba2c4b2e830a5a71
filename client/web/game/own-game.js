// A game that no server holds: on one device, or against the computer.
import { recall, remember } from '../ui/storage.js';
import { problemOf, resultOf } from './rules.js';
/** @import { GameResult } from '../wire.js' */
/** @import { Rules } from './variants.js' */

/**
 * @typedef {object} OwnGame
 * @property {Rules} rules
 * @property {string} moves
 * @property {number} [opening] How many of them were set up, and are nobody's.
 * @property {boolean} [swapped]
 * @property {boolean} [tied] Whether the side to move has called the tie that a full board offers.
 */

/**
 * @param {Rules} rules
 * @param {string} moves
 * @returns {OwnGame}
 */
export function setUpGame(rules, moves = '') {
  return { rules, moves, opening: moves.length };
}

/**
 * @param {OwnGame} game
 * @returns {GameResult | null}
 */
export function resultOfGame({ rules, moves, tied }) {
  return tied ? { reason: 'full', line: [] } : resultOf(rules, moves);
}

/**
 * The game that this history entry keeps under `key`, if it is a legal one.
 * @param {string} key
 * @param {Rules} rules
 * @returns {OwnGame | null}
 */
export function recallGame(key, rules) {
  const moves = recall(key, '?');
  return problemOf(rules, moves) ? null : { ...JSON.parse(recall(`${key}Facts`, '{}')), rules, moves };
}

/**
 * @param {string} key
 * @param {OwnGame | null} game
 */
export function rememberGame(key, game) {
  remember(key, game?.moves ?? '');
  remember(`${key}Facts`, JSON.stringify({ opening: game?.opening, swapped: game?.swapped, tied: game?.tied }));
}
