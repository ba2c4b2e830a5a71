// Exact scores in words. A score is for the side to move: 0, or ±(22 − the winner's discs at the end).
import { seatAt } from '../board/discs.js';

/**
 * How many more discs the winner drops, counting the one that makes four.
 * @param {number} score Not 0.
 * @param {number} ply The discs on the board.
 */
export function movesToWin(score, ply) {
  const dropped = score > 0 ? Math.floor(ply / 2) : Math.ceil(ply / 2);
  return 22 - Math.abs(score) - dropped;
}

/**
 * What a best move leads to: "wins in 3", "draws" or "loses in 12".
 * @param {number} score
 * @param {number} ply
 */
export function outlook(score, ply) {
  return score ? `${score > 0 ? 'wins' : 'loses'} in ${movesToWin(score, ply)}` : 'draws';
}

/**
 * The colour of the side that is to move after `ply` discs.
 * @param {number} ply
 */
export function sideAt(ply) {
  return seatAt(ply) === 1 ? 'Red' : 'Black';
}

/**
 * "Red wins in 3", "Black has won" or "A draw".
 * @param {number} score
 * @param {number} ply
 */
export function verdict(score, ply) {
  if (!score) return 'A draw';
  const moves = movesToWin(score, ply);
  return `${sideAt(score > 0 ? ply : ply + 1)} ${moves ? `wins in ${moves}` : 'has won'}`;
}
