// Values, and the words for them. A value is for the side to move. An estimate's score is from -100 to 100.
// An exact one is 0 for a draw, and otherwise ±(WON − the moves that the winner still makes), whatever the rules.
import { columnOf, isPop, seatAt } from '../board/discs.js';
/** @import { Value } from './questions.js' */

export const WON = 1000;
export const MOST_ESTIMATED = 100;
/** An estimate that is nearer to 0 favours nobody. */
const EVEN = 10;

/**
 * How many more moves the winner makes, counting the one that makes four.
 * @param {Value} value Exact, and no draw.
 */
export function movesToWin({ score }) {
  return WON - Math.abs(score);
}

/**
 * What a move is worth to its maker.
 * @param {Value} reply The value of the position after it.
 * @returns {Value}
 */
export function valueOfMove({ score, isEstimate }) {
  return { score: score && -score - (score < 0 && !isEstimate ? 1 : 0), isEstimate };
}

/**
 * "+12", "0" or "−30".
 * @param {Value} value
 */
export function signed({ score }) {
  return score > 0 ? `+${score}` : score < 0 ? `−${-score}` : '0';
}

/**
 * What a move leads to: "wins in 3", "draws", "loses in 12" or "is estimated at +12".
 * @param {Value} value
 */
export function outlook(value) {
  if (value.isEstimate) return `is estimated at ${signed(value)}`;
  if (value.score === -WON) return 'loses at once';
  return value.score ? `${value.score > 0 ? 'wins' : 'loses'} in ${movesToWin(value)}` : 'draws';
}

/**
 * "column 4", or "popping column 4".
 * @param {string} move
 */
export function moveName(move) {
  return move === 'tie' ? 'calling a tie' : `${isPop(move) ? 'popping ' : ''}column ${columnOf(move)}`;
}

/**
 * The same at the start of a sentence.
 * @param {string} move
 */
export function moveTitle(move) {
  return moveName(move).replace(/^./, (letter) => letter.toUpperCase());
}

/**
 * The colour of the side that is to move after `ply` moves.
 * @param {number} ply
 */
export function sideAt(ply) {
  return seatAt(ply) === 1 ? 'Red' : 'Black';
}

/**
 * "Red wins in 3", "Black has won", "A draw" or "Estimate: Red is ahead by 30 of 100".
 * @param {Value} value
 * @param {number} ply
 */
export function verdict(value, ply) {
  const { score, isEstimate } = value;
  const leader = sideAt(score > 0 ? ply : ply + 1);
  if (isEstimate) return `Estimate: ${Math.abs(score) < EVEN ? 'about even' : `${leader} is ahead by ${Math.abs(score)} of ${MOST_ESTIMATED}`}`;
  if (!score) return 'A draw';
  return `${leader} ${movesToWin(value) ? `wins in ${movesToWin(value)}` : 'has won'}`;
}
