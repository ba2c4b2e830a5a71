// The choice of a level and of a seat, wherever a game against the computer is set up.
import { field, h } from '../ui/dom.js';
import { load } from '../ui/storage.js';
/** @import { Level } from '../engine/questions.js' */
/** @import { Seat } from '../wire.js' */

/** @typedef {{ level: Level, seat: Seat }} Choice */

/** @type {Record<Level, string>} */
export const LEVELS = { easy: 'Easy', medium: 'Medium', hard: 'Hard', perfect: 'Perfect' };
export const SEATS = { 1: 'First', 2: 'Second' };
/** @type {Choice} */
export const USUAL_CHOICE = { level: 'medium', seat: 1 };

/** The level of the last game against the computer. */
export function lastLevel() {
  const level = load('level', USUAL_CHOICE.level);
  return level in LEVELS ? level : USUAL_CHOICE.level;
}

/** @param {(choice: Choice) => void} [onChange] */
export function createPickers(onChange) {
  const level = select('level', LEVELS);
  const seat = select('seat', SEATS);
  const element = h('div', { class: 'row', onchange: () => onChange?.(value()) }, field('Level', level), field('You go', seat));
  show(USUAL_CHOICE);

  function value() {
    return /** @type {Choice} */ ({ level: level.value, seat: Number(seat.value) });
  }

  /** @param {Choice} choice */
  function show(choice) {
    level.value = choice.level;
    seat.value = String(choice.seat);
  }

  return { element, level, seat, value, show };
}

/** @param {Choice} choice */
export function computerAddress({ level, seat }, position = '') {
  return `/computer?level=${level}&seat=${seat}${position && `&moves=${position}`}`;
}

/**
 * @param {string} id
 * @param {Record<string, string>} labels By value.
 */
function select(id, labels) {
  return h('select', { id }, ...Object.entries(labels).map(([value, label]) => h('option', { value }, label)));
}
