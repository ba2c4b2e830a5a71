// What the engine's answers say about a game, and what is left to ask.
import { COLUMNS, isFull } from '../board/discs.js';
import { rules } from '../game/rules.js';
import { faultOf } from './faults.js';
/** @import { Question } from '../engine/questions.js' */
/** @import { Fault, Move } from './faults.js' */

/** @typedef {(question: Question) => number | undefined} Answer */
/** @typedef {Move & { fault: Fault, better: number | undefined }} Mistake `better` is a best column, once it is known. */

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
 * @param {string} from
 * @param {number} column
 * @param {Answer} answer
 * @returns {Move | null} Null until its values are known.
 */
export function moveOf(from, column, answer) {
  const [before, reply] = [from, from + column].map((moves) => answer(scoreOf(moves)));
  return before === undefined || reply === undefined ? null : { from, column, before, after: reply && -reply };
}

/**
 * @param {string} game
 * @param {Answer} answer
 */
export function movesOf(game, answer) {
  return [...game].map((digit, ply) => moveOf(game.slice(0, ply), Number(digit), answer));
}

/**
 * @param {string} game
 * @param {Answer} answer
 * @returns {Mistake[]}
 */
export function mistakesOf(game, answer) {
  return movesOf(game, answer).flatMap((move) => {
    const fault = move && faultOf(move);
    return fault ? [{ ...move, fault, better: answer({ want: 'best', moves: move.from }) }] : [];
  });
}

/**
 * All that the page shows, the most urgent first. The game is solved from its end, since later
 * positions are quick and what they prove shortens the earlier searches.
 * @param {string} game
 * @param {string} shown The moves on the board.
 * @param {Answer} answer
 * @returns {Question[]}
 */
export function questionsFor(game, shown, answer) {
  const columns = rules.result(shown) ? [] : [4, 3, 5, 2, 6, 1, 7].filter((column) => !isFull(shown, column));
  const isSlow = (/** @type {string} */ { length }) => length >= SLOW_PLIES.from && length <= SLOW_PLIES.to;
  const graph = beginnings(game).reverse();
  const urgent = [shown, ...columns.map((column) => shown + column), ...graph];
  const mistakes = mistakesOf(game, answer);
  return [
    ...[...urgent.filter((moves) => !isSlow(moves)), ...urgent.filter(isSlow)].map(scoreOf),
    ...mistakes.map(({ from }) => /** @type {Question} */ ({ want: 'best', moves: from })),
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
export function scoreOf(moves) {
  return { want: 'score', moves };
}
