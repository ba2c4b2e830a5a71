import { field, h } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
/** @import { Level } from '../engine/questions.js' */
/** @import { Seat } from '../wire.js' */

/** @type {Record<Level, { name: string, manner: string }>} */
const LEVELS = {
  easy: { name: 'Easy', manner: 'Plays like a beginner, and overlooks diagonals.' },
  medium: { name: 'Medium', manner: 'Looks two moves ahead.' },
  hard: { name: 'Hard', manner: 'Makes no mistake after the opening.' },
  perfect: { name: 'Perfect', manner: 'Never errs. Going first, it always wins.' },
};

/**
 * The level and who goes first, which the page's address holds.
 * @param {{ onLevel: () => void, onSeat: () => void }} handlers
 */
export function createSettings({ onLevel, onSeat }) {
  const names = Object.fromEntries(Object.entries(LEVELS).map(([key, { name }]) => [key, name]));
  const levelSelect = select('level', names, 'medium', onLevel);
  const seatSelect = select('seat', { 1: 'First', 2: 'Second' }, '1', onSeat);
  const level = () => /** @type {Level} */ (levelSelect.value);
  const seat = () => /** @type {Seat} */ (Number(seatSelect.value));
  const manner = h('p', { class: 'hint', id: 'manner' }, LEVELS[level()].manner);
  const warning = h('span', { id: 'seat-warning', hidden: true }, 'Changing this starts a new game.');
  levelSelect.setAttribute('aria-describedby', manner.id);
  levelSelect.addEventListener('change', () => (manner.textContent = LEVELS[level()].manner));
  seatSelect.setAttribute('aria-describedby', warning.id);
  const fields = h('div', { class: 'row' }, field('Level', levelSelect), field('You go', seatSelect));
  const element = h('div', { class: 'card' }, fields, manner, warning);
  return { element, level, seat, levelName: () => LEVELS[level()].name };
}

/**
 * A choice that is kept in the address.
 * @param {string} id Also the name of its parameter.
 * @param {Record<string, string>} labels By value.
 * @param {string} fallback
 * @param {() => void} onChange
 */
function select(id, labels, fallback, onChange) {
  const options = Object.entries(labels).map(([value, label]) => h('option', { value }, label));
  const element = h('select', { id, onchange }, ...options);
  element.value = new URLSearchParams(location.search).get(id)?.toLowerCase() ?? fallback;
  if (!element.value) {
    notify(`The ${id} in this link is none of ${Object.keys(labels).join(', ')}, so it is ${fallback}.`);
    element.value = fallback;
  }

  function onchange() {
    const address = new URL(location.href);
    address.searchParams.set(id, element.value);
    history.replaceState(history.state, '', address);
    onChange();
  }

  return element;
}
