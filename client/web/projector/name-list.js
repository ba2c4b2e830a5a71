import { h } from '../ui/dom.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { Sheet } from './sheets.js' */

/** @typedef {{ rank?: number, hasMedal?: boolean, name: Child[], note?: string, detail?: string, figure?: string }} Line */

/** A column holds half of a class of 40, and its latecomers. */
export const MOST_LINES = 22;
/** The list is one column up to so many names, and then two. */
const LONGEST_SINGLE = 12;
const FEWEST_ROWS = 8;

/**
 * A list of people, spread evenly over as many sheets as it takes.
 * @template Person
 * @param {Person[]} people
 * @param {(person: Person) => Line} lineOf
 * @param {{ title: string, legend?: string }} words
 * @returns {Sheet[]}
 */
export function nameSheets(people, lineOf, { title, legend }) {
  const count = Math.max(1, Math.ceil(people.length / (2 * MOST_LINES)));
  const size = Math.ceil(people.length / count);
  return Array.from({ length: count }, (_, index) => {
    const part = people.slice(index * size, (index + 1) * size);
    const range = count > 1 ? ` ${index * size + 1}–${index * size + part.length}` : '';
    return { title: title + range, legend, draw: () => drawNames(part.map(lineOf), size, title) };
  });
}

/**
 * @param {Line[]} lines
 * @param {number} size
 * @param {string} label
 */
function drawNames(lines, size, label) {
  const columns = size > LONGEST_SINGLE ? 2 : 1;
  const items = lines.map(({ rank, hasMedal, name, note, detail, figure }) =>
    h(
      'li',
      { 'data-rank': (hasMedal && rank) || null },
      Boolean(rank) && h('span', { class: 'rank' }, String(rank)),
      h('span', { class: 'name' }, ...name),
      note && h('i', {}, note),
      detail && h('small', {}, detail),
      figure && h('b', {}, figure),
    ),
  );
  const list = h('ol', { class: columns > 1 ? 'roll' : 'roll single', 'aria-label': label }, ...items);
  list.style.setProperty('--columns', String(columns));
  list.style.setProperty('--rows', String(Math.max(FEWEST_ROWS, Math.ceil(size / columns))));
  return list;
}
