import { h, setText } from '../ui/dom.js';
import { COLUMNS, ROWS_FROM_TOP, colourOf } from './discs.js';
/** @import { Disc } from './discs.js' */
/** @import { Cell } from '../wire.js' */

/** The board as a table that only screen readers meet. */
export function createDescription() {
  const cells = ROWS_FROM_TOP.map(() => COLUMNS.map(() => h('td')));
  const headings = COLUMNS.map((column) => h('th', { scope: 'col' }, `Column ${column}`));
  const rows = ROWS_FROM_TOP.map((row, index) => h('tr', {}, h('th', { scope: 'row' }, `Row ${row}`), ...cells[index]));
  const table = h(
    'table',
    {},
    h('caption', {}, 'The board'),
    h('thead', {}, h('tr', {}, h('td'), ...headings)),
    h('tbody', {}, ...rows),
  );

  /**
   * @param {Disc[]} discs
   * @param {Cell[]} line
   */
  function show(discs, line) {
    ROWS_FROM_TOP.forEach((row, index) => {
      for (const column of COLUMNS) {
        const disc = discs.find((disc) => disc.column === column && disc.row === row);
        const wins = line.some((cell) => cell[0] === column && cell[1] === row);
        setText(cells[index][column - 1], disc ? colourOf(disc.seat) : 'empty', wins && ', in the winning line');
      }
    });
  }

  return { element: h('div', { class: 'unseen' }, table), show };
}
