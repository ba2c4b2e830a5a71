import { WON, moveTitle, outlook } from '../engine/outlook.js';
import { canSwap } from '../game/choices.js';
import { howMade, pointAt, pointAtMove, threatsAgainst } from '../game/threats.js';
import { h, setText } from '../ui/dom.js';
/** @import { Pointer } from '../board/board.js' */
/** @import { Answer, Question } from '../engine/questions.js' */
/** @import { Rules } from '../game/variants.js' */

/**
 * A best move: in words, and as a mark on its cell.
 * @param {Rules} rules
 * @param {Answer} answer
 * @returns {(game: import('../game/variants.js').Game) => { element: Element, pointers: Pointer[], needs: Question[] }}
 */
export function createHint(rules, answer) {
  const words = h('p', { role: 'alert' });
  const element = h('div', { class: 'advice' }, words);

  return (game) => {
    const { moves } = game;
    // The strongest first disc would be taken over.
    const fearsSwap = rules.start === 'swap' && !moves;
    /** @type {Question & { want: 'best' | 'move' }} */
    const choice = fearsSwap ? { want: 'move', moves, level: 'perfect', seed: 1 } : { want: 'best', moves };
    /** @type {Question[]} */
    const needs = [{ want: 'value', moves }, choice];
    const [value, move] = [answer({ want: 'value', moves }), answer(choice)];
    if (!value || !move) {
      setText(words, 'Looking for the best move…');
      return { element, pointers: [], needs };
    }
    if (canSwap(game) && value.score < 0) {
      setText(words, value.isEstimate ? 'A swap looks best. That is an estimate.' : 'Swap: the red disc wins.');
      return { element, pointers: [], needs };
    }
    if (value.score === 1 - WON) {
      const threats = threatsAgainst(rules, moves);
      setText(words, rules.pop_out ? 'Whatever you play, the computer makes four next.' : whyNothingHelps(threats));
      return { element, pointers: pointAt(threats), needs };
    }
    const prospect = value.isEstimate ? 'looks best. That is an estimate.' : `${value.score < 0 ? 'lasts longest: ' : ''}${outlook(value)}`;
    setText(words, `${moveTitle(move)} ${fearsSwap ? 'leaves a swap little to gain.' : prospect}`);
    return { element, pointers: pointAtMove(moves, move, 'good'), needs };
  };
}

/** @param {import('../game/threats.js').Threat[]} threats */
function whyNothingHelps(threats) {
  if (!threats.length) return 'Wherever you play, the computer makes four on top of your disc.';
  const threat = `The computer threatens four ${howMade(threats)}`;
  if (threats.length === 1) return `${threat}, and again on top of your block. You cannot stop both.`;
  return `${threat}. You cannot stop ${threats.length === 2 ? 'both' : 'them all'}.`;
}
