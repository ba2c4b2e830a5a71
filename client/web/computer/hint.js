import { nextDisc } from '../board/discs.js';
import { movesToWin, outlook } from '../engine/outlook.js';
import { columnsOf, pointAt, threatsAgainst } from '../game/threats.js';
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
    if (score < 0 && movesToWin(score, moves.length) === 1) {
      const threats = threatsAgainst(moves);
      setText(words, whyNothingHelps(threats));
      return { element, pointers: pointAt(threats), needs };
    }
    setText(words, `Column ${column} ${score < 0 ? 'lasts longest: ' : ''}${outlook(score, moves.length)}`);
    return { element, pointers: [{ ...nextDisc(moves, column), kind: 'good' }], needs };
  };
}

/** @param {import('../game/threats.js').Threat[]} threats */
function whyNothingHelps(threats) {
  if (!threats.length) return 'Wherever you play, the computer makes four on top of your disc.';
  const threat = `The computer threatens four in ${columnsOf(threats)}`;
  if (threats.length === 1) return `${threat}, and again on top of your block. You cannot stop both.`;
  return `${threat}. You cannot stop ${threats.length === 2 ? 'both' : 'them all'}.`;
}
