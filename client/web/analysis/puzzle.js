// A mistake set up again, for the reader to find a better move.
import { nextDisc, seatAt } from '../board/discs.js';
import { sideAt } from '../engine/outlook.js';
import { rules } from '../game/rules.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { faultOf } from './faults.js';
import { moveOf, scoreOf } from './findings.js';
import { advice, consequence } from './lessons.js';
/** @import { Pointer } from '../board/board.js' */
/** @import { Question } from '../engine/questions.js' */
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Answer, Mistake } from './findings.js' */

/** @typedef {{ status: string, text: string, pointers?: Pointer[], isSettled?: boolean }} Judgement */

/**
 * @param {Answer} answer
 * @param {Mistake[]} mistakes The puzzles, in order.
 * @param {{ first: number, onChange: () => void, onLeave: (ply: number) => void }} options
 */
export function createPuzzles(answer, mistakes, { first, onChange, onLeave }) {
  const words = h('p', { 'aria-live': 'polite' });
  const buttons = h('div', { class: 'row even' });
  const element = h('div', { class: 'card prompt lesson' }, words, buttons);
  const again = button('Try again', () => pose(index), 'primary');
  const reveal = button('Show the answer', () => pose(index, true));
  const next = button('Next mistake', () => pose(index + 1), 'primary');
  const leave = button('Back to the game', () => onLeave(mistakes[index].from.length));

  let index = first;
  /** The column that the reader has chosen. @type {number | null} */
  let attempt = null;
  let revealed = false;
  return { drop, needs, view };

  /** @param {number} at */
  function pose(at, withAnswer = false) {
    [index, attempt, revealed] = [at, null, withAnswer];
    onChange();
  }

  /**
   * A new disc takes the place of a wrong one.
   * @param {number} column
   */
  function drop(column) {
    if (attempt && judge().isSettled) return;
    attempt = column;
    onChange();
  }

  /** @returns {Question[]} */
  function needs() {
    const { from } = mistakes[index];
    return [...(attempt ? [scoreOf(from + attempt)] : []), { want: 'best', moves: from }];
  }

  /** @returns {Judgement} */
  function judge() {
    const { from, column, before } = mistakes[index];
    const best = answer({ want: 'best', moves: from });
    const bestOutlook = best ? advice(mistakes[index], best) : '';
    if (!attempt && revealed && best) {
      return { status: 'The answer', text: bestOutlook, pointers: [{ ...nextDisc(from, best), kind: 'good' }], isSettled: true };
    }
    if (!attempt) {
      const text = `Mistake ${index + 1} of ${mistakes.length}: in the game, move ${from.length + 1} was column ${column}.`;
      return { status: `Find a better move for ${sideAt(from.length)}`, text };
    }
    const move = moveOf(from, attempt, answer);
    if (!move) return { status: 'Checking…', text: `You chose column ${attempt}.` };
    const fault = faultOf(move);
    if (fault === 'missed win') return { status: 'Not that one', text: `${sideAt(from.length)} can make four in a row at once.` };
    if (fault) return { status: 'Not that one', ...consequence(move) };
    if (move.after === before) return { status: 'Correct!', text: `Column ${attempt} is a best move.`, isSettled: true };
    return { status: 'Correct!', text: `Column ${attempt} is good enough. ${bestOutlook}`, isSettled: true };
  }

  /** @returns {Pick<ScreenView, 'moves' | 'status'> & Partial<ScreenView>} */
  function view() {
    const { from } = mistakes[index];
    const { status, text, pointers, isSettled } = judge();
    const moves = from + (attempt ?? '');
    const hasNext = index + 1 < mistakes.length;
    setText(words, text);
    setChildren(buttons, isSettled ? [hasNext ? next : leave] : [attempt !== null && again, reveal]);
    return {
      moves,
      result: rules.result(moves),
      mover: attempt && isSettled ? null : seatAt(from.length),
      pointers,
      status: [status],
      questions: [element],
      panels: [leave.parentElement !== buttons && leave],
    };
  }
}
