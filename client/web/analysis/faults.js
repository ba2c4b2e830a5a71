// What is wrong with a move, if anything.
import { movesToWin } from '../engine/outlook.js';
import { threatsAgainst, winningMoves } from '../game/threats.js';

/** @typedef {'missed win' | 'missed block' | 'opened four' | 'lost win' | 'lost draw' | 'faster loss'} Fault */

/**
 * A move with its exact values.
 * @typedef {object} Move
 * @property {string} from The moves before it.
 * @property {number} column
 * @property {number} before The mover's score before it.
 * @property {number} after The mover's score after it.
 */

/** A loss counts as much faster if it comes in half the moves, and at least this many sooner. */
const MUCH_SOONER = 3;

/**
 * A move that is as good as any is never at fault: nobody is blamed for one of two threats.
 * @param {Move} move
 * @returns {Fault | null}
 */
export function faultOf({ from, column, before, after }) {
  if (after === before) return null;
  if (winningMoves(from).length) return 'missed win';
  if (winningMoves(from + column).length) return threatsAgainst(from).length ? 'missed block' : 'opened four';
  if (Math.sign(after) !== Math.sign(before)) return before > 0 ? 'lost win' : 'lost draw';
  if (before > 0) return null;
  const [longest, left] = [before, after].map((score) => movesToWin(score, from.length));
  return left <= longest / 2 && longest - left >= MUCH_SOONER ? 'faster loss' : null;
}
