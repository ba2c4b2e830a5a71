import { ROWS_FROM_TOP, discsOf } from '../board/discs.js';
import { outlook } from '../engine/outlook.js';
import { h, setText } from '../ui/dom.js';
/** @import { Question } from '../engine/questions.js' */

/**
 * A best move: in words above the board, and as a ring on the cell where it would land.
 * @param {(question: Question) => number | undefined} answer
 */
export function createHint(answer) {
  const words = h('p', { 'aria-live': 'polite' });
  const ring = h('div', { class: 'ring' });
  const element = h('div', { class: 'advice' }, words, ring);

  /**
   * @param {string | null} moves The position to advise on, or null for no hint.
   * @returns {Question[]} What the hint needs to know.
   */
  function show(moves) {
    ring.hidden = true;
    if (moves === null) {
      setText(words);
      return [];
    }
    /** @type {Question[]} */
    const questions = [{ want: 'score', moves }, { want: 'best', moves }];
    const [score, column] = questions.map(answer);
    if (score === undefined || column === undefined) {
      setText(words, 'Looking for the best move…');
      return questions;
    }
    const advice = outlook(score, moves.length);
    setText(words, score < 0 ? `Column ${column} lasts longest: ${advice}` : `Column ${column} ${advice}`);
    ring.style.gridArea = `${ROWS_FROM_TOP.indexOf(discsOf(moves + column)[moves.length].row) + 2} / ${column}`;
    ring.hidden = false;
    return questions;
  }

  return { element, show };
}
