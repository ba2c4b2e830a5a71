// The choice of a level and of a seat, wherever a game against the computer is set up.
import { isClassicBoard, rulesQuery } from '../game/variants.js';
import { field, h, setText } from '../ui/dom.js';
import { load } from '../ui/storage.js';
/** @import { Level } from '../engine/questions.js' */
/** @import { Rules } from '../game/variants.js' */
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

/**
 * Only on the classic board is the top level always right.
 * @param {Level} level
 * @param {Rules} rules
 */
export function levelName(level, rules) {
  return level === 'perfect' && !isClassicBoard(rules) ? 'Strongest' : LEVELS[level];
}

export function createPickers() {
  const level = select('level', LEVELS);
  const seat = select('seat', SEATS);
  show(USUAL_CHOICE);

  function value() {
    return /** @type {Choice} */ ({ level: level.value, seat: Number(seat.value) });
  }

  /** @param {Choice} choice */
  function show(choice) {
    level.value = choice.level;
    seat.value = String(choice.seat);
  }

  /** @param {Rules} rules */
  function nameLevels(rules) {
    for (const option of level.options) setText(option, levelName(/** @type {Level} */ (option.value), rules));
  }

  return { fields: [field('Level', level), field('You go', seat)], level, seat, value, show, nameLevels };
}

/**
 * @param {Choice} choice
 * @param {Rules} rules
 */
export function computerAddress({ level, seat }, rules, position = '') {
  return `/computer?level=${level}&seat=${seat}${position && `&moves=${position}`}${rulesQuery({ rules })}`;
}

/**
 * @param {string} id
 * @param {Record<string, string>} labels By value.
 */
function select(id, labels) {
  return h('select', { id }, ...Object.entries(labels).map(([value, label]) => h('option', { value }, label)));
}
