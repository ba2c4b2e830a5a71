// What is wrong with a move, if anything.
import { isPop } from '../board/discs.js';
import { MOST_ESTIMATED, WON, movesToWin } from '../engine/outlook.js';
import { legalMoves, resultOf } from '../game/rules.js';
import { threatsAgainst, winningMoves } from '../game/threats.js';
/** @import { Value } from '../engine/questions.js' */

/**
 * All are proved, apart from `doubt`, which rests on an estimate.
 * @typedef {'missed win' | 'missed block' | 'opened four' | 'gave four' | 'lost win' | 'lost draw' | 'faster loss' | 'doubt'} Fault
 */

/**
 * @typedef {object} Move
 * @property {import('../game/variants.js').Rules} rules
 * @property {string} from The moves before it.
 * @property {string} played
 * @property {Value} before The mover's value before it.
 * @property {Value} after The mover's value after it.
 */

/** A loss counts as much faster if it comes in half the moves, and at least this many sooner. */
const MUCH_SOONER = 3;
/** Estimates waver from one move to the next, so only a fall of this much raises a doubt. */
const DOUBTFUL_FALL = 70;

/** @param {Move} move */
export function isProved({ before, after }) {
  return !before.isEstimate && !after.isEstimate;
}

/**
 * Whether it is proved to be as good as any.
 * @param {Move} move
 */
export function isBest(move) {
  return isProved(move) && move.after.score === move.before.score;
}

/**
 * A move that is as good as any is never at fault: nobody is blamed for one of two threats.
 * @param {Move} move
 * @returns {Fault | null}
 */
export function faultOf(move) {
  const { rules, from, played, before, after } = move;
  if (isBest(move)) return null;
  if (winningMoves(rules, from).length) return after.score === WON - 1 ? null : 'missed win';
  if (losesAtOnce(move, played)) {
    if (!isFull(rules, from) && legalMoves(rules, from).every((other) => losesAtOnce(move, other))) return null;
    return after.score === -WON ? 'gave four' : threatsAgainst(rules, from).length ? 'missed block' : 'opened four';
  }
  if (!isProved(move)) return bounded(before) - bounded(after) >= DOUBTFUL_FALL ? 'doubt' : null;
  if (Math.sign(after.score) !== Math.sign(before.score)) return before.score > 0 ? 'lost win' : 'lost draw';
  if (before.score > 0) return null;
  const [longest, left] = [before, after].map(movesToWin);
  return left <= longest / 2 && longest - left >= MUCH_SOONER ? 'faster loss' : null;
}

/**
 * Whether the opponent then has four, or makes it next.
 * @param {Move} position Whose mover cannot make four.
 * @param {string} move
 */
function losesAtOnce({ rules, from }, move) {
  return Boolean(resultOf(rules, from + move)?.winner) || winningMoves(rules, from + move).length > 0;
}

/**
 * On a full PopOut board the mover can call a tie, so no loss is forced.
 * @param {Move['rules']} rules
 * @param {string} moves
 */
export function isFull(rules, moves) {
  return legalMoves(rules, moves).every(isPop);
}

/** @param {Value} value */
function bounded({ score }) {
  return Math.max(-MOST_ESTIMATED, Math.min(MOST_ESTIMATED, score));
}
