// Mistakes and threats in plain words, with the cells that the words speak of.
import { nextDisc } from '../board/discs.js';
import { outlook, sideAt } from '../engine/outlook.js';
import { columnsOf, doubleThreat, pointAt, threatsAgainst, winningMoves } from '../game/threats.js';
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
  'lost win': 'threw away a win',
  'lost draw': 'threw away a draw',
  'faster loss': 'made the loss much faster',
};

/**
 * The colour of the side that moves after `ply` discs, and whether it is the reader's.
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
export function movePlayed({ from, column, after }) {
  return `Column ${column} ${outlook(after, from.length)}`;
}

/**
 * Why a mistake was one, for the position in which it was made.
 * @param {Mistake} mistake
 * @returns {Lesson}
 */
export function explain(mistake) {
  const { from, fault, column, better } = mistake;
  /** @type {Pointer} */
  const played = { ...nextDisc(from, column), kind: 'bad' };
  if (fault === 'missed win' || fault === 'missed block') {
    const fours = fault === 'missed win' ? winningMoves(from) : threatsAgainst(from);
    const missed = fault === 'missed win' ? `${sideAt(from.length)} could make` : `${sideAt(from.length + 1)} threatened`;
    return { text: `${missed} four in ${columnsOf(fours)}, but column ${column} was played.`, pointers: [played, ...pointAt(fours)] };
  }
  const { text, pointers } = consequence(mistake);
  if (!better) return { text, pointers: [played, ...pointers] };
  return { text: `${text} ${advice(mistake, better)}`, pointers: [played, ...pointers, { ...nextDisc(from, better), kind: 'good' }] };
}

/**
 * @param {Mistake} mistake
 * @param {number} better
 */
export function advice({ from, before }, better) {
  return `Column ${better} ${before < 0 ? 'holds out longest' : outlook(before, from.length)}.`;
}

/**
 * What a faulty move leads to. It does not name a better one.
 * @param {import('./faults.js').Move} move
 * @returns {Lesson}
 */
export function consequence({ from, column, after }) {
  const opponent = sideAt(from.length + 1);
  const fours = winningMoves(from + column);
  if (fours.length) return { text: `After column ${column}, ${opponent} makes four in ${columnsOf(fours)}.`, pointers: pointAt(fours) };
  const fork = doubleThreat(from + column);
  if (!fork) return { text: `Column ${column} ${after ? '' : 'only '}${outlook(after, from.length)}.`, pointers: [] };
  const text = `After column ${column}, ${opponent} plays column ${fork.column} and threatens four in both ${columnsOf(fork.threats)}.`;
  return { text, pointers: pointAt(fork.threats) };
}

/**
 * A four that either side is about to make, if there is one.
 * @param {string} moves
 * @returns {Lesson | null}
 */
export function danger(moves) {
  const wins = winningMoves(moves);
  if (wins.length) return { text: `${sideAt(moves.length)} can make four in ${columnsOf(wins)}.`, pointers: pointAt(wins) };
  const threats = threatsAgainst(moves);
  if (!threats.length) return null;
  const hopeless = threats.length > 1 ? ' Only one can be blocked.' : '';
  return { text: `${sideAt(moves.length + 1)} threatens four in ${columnsOf(threats)}.${hopeless}`, pointers: pointAt(threats) };
}
