import { h, setText } from '../ui/dom.js';
import { colourOf, upTo } from './discs.js';
/** @import { Cell } from '../wire.js' */

/** The board as a table that only screen readers meet. */
export function createDescription() {
  const element = h('div', { class: 'unseen' });
  /** By row, from the bottom. @type {Element[][]} */
  let cells = [];

  /**
   * @param {import('./discs.js').Stacks} stacks
   * @param {number} rows
   * @param {Cell[]} line
   */
  function show(stacks, rows, line) {
    if (cells.length !== rows || cells[0].length !== stacks.length) build(upTo(stacks.length), upTo(rows));
    cells.forEach((row, below) =>
      row.forEach((cell, index) => {
        const seat = stacks[index][below];
        const wins = line.some(([column, height]) => column === index + 1 && height === below + 1);
        setText(cell, seat ? colourOf(seat) : 'empty', wins && ', in the winning line');
      }),
    );
  }

  /**
   * @param {number[]} columns
   * @param {number[]} rows
   */
  function build(columns, rows) {
    cells = rows.map(() => columns.map(() => h('td')));
    const headings = columns.map((column) => h('th', { scope: 'col' }, `Column ${column}`));
    const lines = rows.map((row) => h('tr', {}, h('th', { scope: 'row' }, `Row ${row}`), ...cells[row - 1]));
    element.replaceChildren(h('table', {}, h('caption', {}, 'The board'), h('thead', {}, h('tr', {}, h('td'), ...headings)), h('tbody', {}, ...lines.reverse())));
  }

  return { element, show };
}
