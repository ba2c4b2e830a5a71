import { nextDisc } from '../board/discs.js';
import { outlook } from '../engine/outlook.js';
import { h, setText } from '../ui/dom.js';
/** @import { Pointer } from '../board/board.js' */
/** @import { Question } from '../engine/questions.js' */

/**
 * A best move: in words, and as a mark on the cell where it would land.
 * @param {(question: Question) => number | undefined} answer
 * @returns {(moves: string) => { element: Element, pointers: Pointer[], needs: Question[] }}
 */
export function createHint(answer) {
  const words = h('p', { role: 'alert' });
  const element = h('div', { class: 'advice' }, words);

  return (moves) => {
    /** @type {Question[]} */
    const needs = [{ want: 'score', moves }, { want: 'best', moves }];
    const [score, column] = needs.map(answer);
    if (score === undefined || column === undefined) {
      setText(words, 'Looking for the best move…');
      return { element, pointers: [], needs };
    }
    const text = `Column ${column} ${score < 0 ? 'lasts longest: ' : ''}${outlook(score, moves.length)}`;
    setText(words, text);
    return { element, pointers: [{ ...nextDisc(moves, column), kind: 'good' }], needs };
  };
}
