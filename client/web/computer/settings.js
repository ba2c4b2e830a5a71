import { isClassicBoard } from '../game/variants.js';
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
/** @type {Record<Level, string>} */
const MANNERS_ELSEWHERE = {
  ...MANNERS,
  hard: 'Looks far ahead, but can be outplayed.',
  perfect: 'Searches for about a second a move. It can err until it sees to the end of the game.',
};

/**
 * The card beside a game against the computer, with its level and who goes first.
 * @param {import('../game/variants.js').Rules} rules
 * @param {(choice: Choice) => void} onChange
 * @param {() => void} returnFocus For after a choice with the pointer. The arrows change a list at each press, so they keep it.
 */
export function createSettings(rules, onChange, returnFocus) {
  let byKeys = false;
  const pickers = createPickers();
  const row = h('div', { class: 'row' }, ...pickers.fields);
  pickers.nameLevels(rules);
  row.addEventListener('change', () => {
    onChange(pickers.value());
    if (!byKeys) returnFocus();
  });
  for (const kind of ['keydown', 'pointerdown']) row.addEventListener(kind, () => (byKeys = kind === 'keydown'));
  const manner = h('p', { class: 'hint', id: 'manner' });
  const warning = h('span', { id: 'seat-warning', hidden: true }, 'Changing this starts a new game.');
  pickers.level.setAttribute('aria-describedby', manner.id);
  pickers.seat.setAttribute('aria-describedby', warning.id);
  const element = h('div', { class: 'card' }, row, manner, warning);

  return (/** @type {Choice} */ choice) => {
    pickers.show(choice);
    const manners = isClassicBoard(rules) ? MANNERS : MANNERS_ELSEWHERE;
    // A fair start takes the first player's win away.
    setText(manner, choice.level === 'perfect' && manners === MANNERS && rules.start !== 'empty' ? 'Never errs.' : manners[choice.level]);
    return element;
  };
}
