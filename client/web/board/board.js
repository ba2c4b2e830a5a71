import { h } from '../ui/dom.js';
import { createControls } from './controls.js';
import { createDescription } from './description.js';
import { COLUMNS, ROWS_FROM_TOP, discsOf } from './discs.js';
import { celebrate, fall, fallOut, withdraw } from './motion.js';
/** @import { Disc } from './discs.js' */
/** @import { Cell, Seat } from '../wire.js' */

/**
 * A mark on a cell, from a hint or the analysis.
 * @typedef {{ column: number, row: number, kind: 'good' | 'bad' | 'threat' | 'lined' }} Pointer
 */

/**
 * @typedef {object} BoardView
 * @property {string} moves The confirmed discs.
 * @property {Cell[]} [line] The winning cells.
 * @property {Pointer[]} [pointers]
 * @property {boolean} [playable] Whether this person plays, and so has the drop buttons.
 * @property {Seat | null} [mover] Whose disc a click would drop now.
 * @property {number | null} [pending] The column of a next move that awaits confirmation.
 */

/**
 * The board of every page. It draws a position, and animates the difference from the last one.
 *
 * The `.board` subtree is a contract with outside stylesheets and tests, and holds confirmed discs
 * alone. Marks, the pending disc and falling copies lie in a layer beside it.
 * @param {AbortSignal} signal
 * @param {import('./controls.js').ControlOptions} [options]
 */
export function createBoard(signal, options = {}) {
  const tiles = COLUMNS.map(() => ROWS_FROM_TOP.map(() => h('div', { class: 'tile' })));
  const grid = h('div', { class: 'board' }, ...tiles.map((column) => h('div', { class: 'column' }, ...column)));
  const loose = h('div', { class: 'loose' });
  const marks = h('div', { class: 'marks', 'aria-hidden': 'true' });
  const controls = createControls(signal, grid, options);
  const description = createDescription();
  const rack = h('div', { class: 'rack' }, grid, loose, marks);

  /** The moves that are drawn; null before the first position, which appears without motion. @type {string | null} */
  let drawn = null;
  let marked = '';
  /** @type {{ moves: string, row: number, element: Element } | null} */
  let pendingDisc = null;

  /** @param {BoardView} view */
  function show({ moves, line = [], pointers = [], playable = false, mover = null, pending = null }) {
    const discs = discsOf(moves);
    drawDiscs(moves, discs);
    drawPending(pending ? moves + pending : null);
    drawMarks(discs.at(-1), line, pointers);
    controls.show(moves, mover, playable);
    description.show(discs, line);
  }

  /** Empties the board at once, while copies of its discs fall out of the bottom. */
  function spill() {
    for (const disc of discsOf(drawn ?? '')) fallOut(addLoose(disc, 'spilled'), disc.column);
    drawDiscs('', []);
  }

  /**
   * @param {string} moves
   * @param {Disc[]} discs
   */
  function drawDiscs(moves, discs) {
    const before = drawn ?? '';
    let shared = 0;
    while (shared < before.length && before[shared] === moves[shared]) shared++;
    for (const disc of discsOf(before).slice(shared)) tileOf(disc).replaceChildren();

    // A confirmed disc carries on the fall of the pending one that it replaces.
    const confirmed = pendingDisc && moves.startsWith(pendingDisc.moves) ? pendingDisc : null;
    const elapsed = confirmed?.element.getAnimations()[0]?.currentTime;
    discs.forEach((disc, ply) => {
      if (ply < shared) return;
      const element = h('div', { class: `player player-${disc.seat}` });
      tileOf(disc).append(element);
      if (ply + 1 !== confirmed?.moves.length) {
        if (drawn !== null) fall(element, disc.row);
      } else if (elapsed !== undefined) fall(element, disc.row, elapsed ?? 0);
    });
    if (confirmed) {
      confirmed.element.remove();
      pendingDisc = null;
    }
    drawn = moves;
  }

  /** @param {string | null} moves The game with the pending move at its end. */
  function drawPending(moves) {
    if (pendingDisc?.moves === moves) return;
    if (pendingDisc) {
      pendingDisc.element.classList.replace('pending', 'withdrawn');
      withdraw(pendingDisc.element, pendingDisc.row);
    }
    pendingDisc = null;
    if (!moves) return;
    const disc = discsOf(moves)[moves.length - 1];
    pendingDisc = { moves, row: disc.row, element: addLoose(disc, 'pending') };
    fall(pendingDisc.element, disc.row);
  }

  /**
   * @param {Disc | undefined} last
   * @param {Cell[]} line
   * @param {Pointer[]} pointers
   */
  function drawMarks(last, line, pointers) {
    const key = JSON.stringify([last, line, pointers]);
    if (key === marked) return;
    marked = key;
    const cells = line.map(([column, row]) => ({ column, row }));
    marks.replaceChildren(...cells.map((cell) => placed('winning', cell)), ...(last ? [placed('last', last)] : []));
    marks.append(...pointers.map((pointer) => placed(pointer.kind, pointer)));
    cells.forEach((cell, place) => celebrate(tileOf(cell).children[0], place));
  }

  /**
   * @param {Disc} disc
   * @param {string} kind
   */
  function addLoose(disc, kind) {
    return loose.appendChild(placed(`disc seat-${disc.seat} ${kind}`, disc));
  }

  /** @param {{ column: number, row: number }} cell */
  function tileOf({ column, row }) {
    return tiles[column - 1][ROWS_FROM_TOP.indexOf(row)];
  }

  const element = h('div', { class: 'toy' }, controls.element, rack, description.element);
  return { element, show, spill, focusTarget: controls.focusTarget };
}

/**
 * @param {string} className
 * @param {{ column: number, row: number }} cell
 */
function placed(className, { column, row }) {
  const element = h('div', { class: className });
  element.style.gridArea = `${ROWS_FROM_TOP.indexOf(row) + 1} / ${column}`;
  return element;
}
