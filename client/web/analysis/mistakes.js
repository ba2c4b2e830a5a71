import { seatAt } from '../board/discs.js';
import { outlook, sideAt } from '../engine/outlook.js';
import { h, setChildren, setText } from '../ui/dom.js';
/** @import { Mistake } from './findings.js' */

/**
 * The moves that threw away a win or a draw. Choosing one shows the position in which it was made.
 * @param {(ply: number) => void} onStep
 */
export function createMistakeList(onStep) {
  /** By ply, so that an entry keeps the focus while others arrive. @type {ReturnType<typeof createEntry>[]} */
  const entries = [];
  const heading = h('h2', {}, 'Mistakes');
  const list = h('ol', { class: 'mistakes' });
  const none = h('p', { class: 'hint' });
  const element = h('section', { class: 'card' });

  /**
   * @param {Mistake[]} mistakes
   * @param {boolean} complete Whether every move has been judged.
   * @param {number | null} current The ply on the board.
   */
  function show(mistakes, complete, current) {
    const items = mistakes.map((mistake) => (entries[mistake.ply] ??= createEntry(mistake.ply, onStep))(mistake, current));
    setChildren(list, items);
    setText(none, complete ? 'No move threw away a win or a draw.' : 'None found so far.');
    setChildren(element, [heading, items.length ? list : none]);
    return element;
  }

  return { show };
}

/**
 * @param {number} ply
 * @param {(ply: number) => void} onStep
 */
function createEntry(ply, onStep) {
  const title = h('span');
  const detail = h('span', { class: 'hint' });
  const choice = h('button', { onclick: () => onStep(ply) }, h('span', { class: `disc seat-${seatAt(ply)}` }), title, ' ', detail);
  const item = h('li', {}, choice);

  return (/** @type {Mistake} */ { column, before, after, better }, /** @type {number | null} */ current) => {
    setText(title, `${ply + 1}. ${sideAt(ply)} threw away a ${before > 0 ? 'win' : 'draw'}`);
    setText(detail, `Column ${column} ${outlook(after, ply)}`, better ? `; column ${better} ${outlook(before, ply)}` : '');
    choice.ariaCurrent = ply === current ? 'step' : null;
    return item;
  };
}
