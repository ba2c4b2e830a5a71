import { seatAt } from '../board/discs.js';
import { h, setChildren, setText } from '../ui/dom.js';
import { isProved } from './faults.js';
import { headline, movePlayed } from './lessons.js';
/** @import { Seat } from '../wire.js' */
/** @import { Mistake } from './findings.js' */

/**
 * The game's mistakes. Choosing one shows the position in which it was made.
 * @param {Seat | null} you
 * @param {(ply: number) => void} onStep
 */
export function createMistakeList(you, onStep) {
  /** By ply, so that an entry keeps the focus while others arrive. @type {ReturnType<typeof createEntry>[]} */
  const entries = [];
  const heading = h('h2', {}, 'Mistakes');
  const head = h('div', { class: 'titled' });
  const list = h('ol', { class: 'mistakes' });
  const none = h('p', { class: 'hint' });
  const element = h('section', { class: 'card' });

  /**
   * @param {Mistake[]} mistakes
   * @param {(import('./faults.js').Move | null)[]} moves All that are judged; null until a move's values are known.
   * @param {Mistake | undefined} current
   * @param {Element | false} action It stands beside the heading.
   */
  function show(mistakes, moves, current, action) {
    const items = mistakes.map((mistake) => (entries[mistake.from.length] ??= createEntry(mistake.from.length))(mistake, mistake === current));
    setChildren(list, items);
    const verdict = moves.every((move) => move && isProved(move)) ? 'Neither side made a mistake.' : 'None was proved. Some moves are only estimated.';
    setText(none, moves.includes(null) ? 'None found so far.' : verdict);
    setChildren(head, [heading, action]);
    setChildren(element, [head, items.length ? list : none]);
    return element;
  }

  /** @param {number} ply */
  function createEntry(ply) {
    const title = h('span');
    const detail = h('span', { class: 'hint' });
    const choice = h('button', { onclick: () => onStep(ply) }, h('span', { class: `disc seat-${seatAt(ply)}` }), title, ' ', detail);
    const item = h('li', {}, choice);

    return (/** @type {Mistake} */ mistake, /** @type {boolean} */ isCurrent) => {
      setText(title, `${ply + 1}. ${headline(mistake, you)}`);
      setText(detail, movePlayed(mistake));
      choice.ariaCurrent = isCurrent ? 'step' : null;
      return item;
    };
  }

  return { show };
}
