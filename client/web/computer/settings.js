import { h, setText } from '../ui/dom.js';
import { createPickers } from './pickers.js';
/** @import { Level } from '../engine/questions.js' */
/** @import { Choice } from './pickers.js' */

/** @type {Record<Level, string>} */
const MANNERS = {
  easy: 'Plays like a beginner, and overlooks diagonals.',
  medium: 'Looks two moves ahead.',
  hard: 'Makes no mistake after the opening.',
  perfect: 'Never errs. Going first on an empty board, it always wins.',
};

/**
 * The card beside a game against the computer, with its level and who goes first.
 * @param {(choice: Choice) => void} onChange
 * @param {() => void} returnFocus For after a choice with the pointer. The arrows change a list at each press, so they keep it.
 */
export function createSettings(onChange, returnFocus) {
  let byKeys = false;
  const pickers = createPickers((choice) => {
    onChange(choice);
    if (!byKeys) returnFocus();
  });
  for (const kind of ['keydown', 'pointerdown']) pickers.element.addEventListener(kind, () => (byKeys = kind === 'keydown'));
  const manner = h('p', { class: 'hint', id: 'manner' });
  const warning = h('span', { id: 'seat-warning', hidden: true }, 'Changing this starts a new game.');
  pickers.level.setAttribute('aria-describedby', manner.id);
  pickers.seat.setAttribute('aria-describedby', warning.id);
  const element = h('div', { class: 'card' }, pickers.element, manner, warning);

  return (/** @type {Choice} */ choice) => {
    pickers.show(choice);
    setText(manner, MANNERS[choice.level]);
    return element;
  };
}
