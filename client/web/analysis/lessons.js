// Mistakes and threats in plain words, with the cells that the words speak of.
import { moveName, moveTitle, outlook, sideAt } from '../engine/outlook.js';
import { doubleThreat, howMade, pointAt, pointAtMove, threatsAgainst, winningMoves } from '../game/threats.js';
/** @import { Pointer } from '../board/board.js' */
/** @import { Seat } from '../wire.js' */
/** @import { Fault } from './faults.js' */
/** @import { Mistake } from './findings.js' */

/** @typedef {{ text: string, pointers: Pointer[] }} Lesson */

/** @type {Record<Fault, string>} */
const DEEDS = {
  'missed win': 'missed a win',
  'missed block': 'missed a block',
  'opened four': 'opened the way to four',
  'gave four': 'made four for the opponent',
  'lost win': 'threw away a win',
  'lost draw': 'threw away a draw',
  'faster loss': 'made the loss much faster',
  doubt: 'may have gone wrong',
};

/**
 * The colour of the side that moves after `ply` moves, and whether it is the reader's.
 * @param {number} ply
 * @param {Seat | null} you
 */
export function sideName(ply, you) {
  return sideAt(ply) + (you === (ply % 2) + 1 ? ' (you)' : '');
}

/**
 * "Black (you) missed a block".
 * @param {Mistake} mistake
 * @param {Seat | null} you
 */
export function headline({ from, fault }, you) {
  return `${sideName(from.length, you)} ${DEEDS[fault]}`;
}

/**
 * The move in a line. It names no better one, which would give a puzzle away.
 * @param {Mistake} mistake
 */
export function movePlayed({ played, after, fault }) {
  return `${moveTitle(played)} ${outlook(after)}${fault === 'doubt' ? '. Not proved to be a mistake' : ''}`;
}

/**
 * Why a mistake was one, for the position in which it was made.
 * @param {Mistake} mistake
 * @returns {Lesson}
 */
export function explain(mistake) {
  const { rules, from, fault, played, better } = mistake;
  const cross = pointAtMove(from, played, 'bad');
  if (fault === 'missed win' || fault === 'missed block') {
    const fours = fault === 'missed win' ? winningMoves(rules, from) : threatsAgainst(rules, from);
    const missed = fault === 'missed win' ? `${sideAt(from.length)} could make` : `${sideAt(from.length + 1)} threatened`;
    return { text: `${missed} four ${howMade(fours)}, but ${moveName(played)} was played.`, pointers: [...cross, ...pointAt(fours)] };
  }
  const { text, pointers } = fault === 'doubt' ? { text: `${movePlayed(mistake)}.`, pointers: [] } : consequence(mistake);
  if (!better || better === played) return { text, pointers: [...cross, ...pointers] };
  return { text: `${text} ${advice(mistake, better)}`, pointers: [...cross, ...pointers, ...pointAtMove(from, better, 'good')] };
}

/**
 * @param {Pick<Mistake, 'before'>} mistake
 * @param {string} better
 */
export function advice({ before }, better) {
  return `${moveTitle(better)} ${before.isEstimate ? 'is estimated to be best' : before.score < 0 ? 'holds out longest' : outlook(before)}.`;
}

/**
 * What a faulty move leads to. It does not name a better one.
 * @param {import('./faults.js').Move} move
 * @returns {Lesson}
 */
export function consequence({ rules, from, played, after }) {
  const opponent = sideAt(from.length + 1);
  const fours = winningMoves(rules, from + played);
  if (fours.length) return { text: `After ${moveName(played)}, ${opponent} makes four ${howMade(fours)}.`, pointers: pointAt(fours) };
  const fork = doubleThreat(rules, from + played);
  if (!fork) return { text: `${moveTitle(played)} ${after.score ? '' : 'only '}${outlook(after)}.`, pointers: [] };
  const text = `After ${moveName(played)}, ${opponent} ${moveName(fork.move).replace(/^(popping )?/, (pop) => (pop ? 'pops ' : 'plays '))} and threatens four ${howMade(fork.threats, 'both ')}.`;
  return { text, pointers: pointAt(fork.threats) };
}

/**
 * A four that either side is about to make, if there is one.
 * @param {import('../game/variants.js').Rules} rules
 * @param {string} moves
 * @returns {Lesson | null}
 */
export function danger(rules, moves) {
  const wins = winningMoves(rules, moves);
  if (wins.length) return { text: `${sideAt(moves.length)} can make four ${howMade(wins)}.`, pointers: pointAt(wins) };
  const threats = threatsAgainst(rules, moves);
  if (!threats.length) return null;
  // One pop can spoil two lines.
  const hopeless = threats.length > 1 && !rules.pop_out ? ' Only one can be blocked.' : '';
  return { text: `${sideAt(moves.length + 1)} threatens four ${howMade(threats)}.${hopeless}`, pointers: pointAt(threats) };
}
