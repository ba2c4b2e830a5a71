// What the engine's answers say about a game, and what is left to ask.
import { COLUMNS, isFull } from '../board/discs.js';
/** @import { Question } from '../engine/questions.js' */
/** @import { Study } from './study.js' */

/** @typedef {(question: Question) => number | undefined} Answer */

/**
 * A move that changed the result of best play.
 * @typedef {object} Mistake
 * @property {number} ply The discs on the board before it.
 * @property {number} column
 * @property {number} before The mover's score before it.
 * @property {number} after The mover's score after it.
 * @property {number | undefined} better A best column, once it is known.
 */

/** Between the opening book and the middle game, searches are at their longest. */
const SLOW_PLIES = { from: 9, to: 13 };

/**
 * The score after each number of discs, from none.
 * @param {string} game
 * @param {Answer} answer
 */
export function scoresOf(game, answer) {
  return beginnings(game).map((moves) => answer(scoreOf(moves)));
}

/**
 * The mover's score after each column: null if it is full, undefined until it is known.
 * @param {string} moves An unfinished game.
 * @param {Answer} answer
 */
export function columnScores(moves, answer) {
  return COLUMNS.map((column) => {
    if (isFull(moves, column)) return null;
    const score = answer(scoreOf(moves + column));
    return score && -score;
  });
}

/**
 * @param {string} game
 * @param {Answer} answer
 * @returns {Mistake[]}
 */
export function mistakesOf(game, answer) {
  const scores = scoresOf(game, answer);
  return [...game].flatMap((digit, ply) => {
    const [before, reply] = [scores[ply], scores[ply + 1]];
    if (before === undefined || reply === undefined || Math.sign(before) === -Math.sign(reply)) return [];
    const better = answer({ want: 'best', moves: game.slice(0, ply) });
    return [{ ply, column: Number(digit), before, after: -reply, better }];
  });
}

/**
 * All that the page shows, the most urgent first. The game is solved from its end, since later
 * positions are quick and what they prove shortens the earlier searches.
 * @param {Study} study
 * @param {boolean} isOver Whether the position shown is a finished game.
 * @param {Answer} answer
 * @returns {Question[]}
 */
export function questionsFor({ game, shown }, isOver, answer) {
  const columns = isOver ? [] : [4, 3, 5, 2, 6, 1, 7].filter((column) => !isFull(shown, column));
  const isSlow = (/** @type {string} */ { length }) => length >= SLOW_PLIES.from && length <= SLOW_PLIES.to;
  const graph = beginnings(game).reverse();
  const urgent = [shown, ...columns.map((column) => shown + column), ...graph];
  return [
    ...[...urgent.filter((moves) => !isSlow(moves)), ...urgent.filter(isSlow)].map(scoreOf),
    ...mistakesOf(game, answer).map(({ ply }) => /** @type {Question} */ ({ want: 'best', moves: game.slice(0, ply) })),
  ];
}

/** @param {string} game */
function beginnings(game) {
  return Array.from({ length: game.length + 1 }, (_, ply) => game.slice(0, ply));
}

/**
 * @param {string} moves
 * @returns {Question}
 */
function scoreOf(moves) {
  return { want: 'score', moves };
}
