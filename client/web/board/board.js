import { rulesOf } from '../game/variants.js';
import { h, setChildren } from '../ui/dom.js';
import { createControls } from './controls.js';
import { createDescription } from './description.js';
import { isPop, placeOf, popIn, seatAt, stacksAfter, stacksOf, upTo } from './discs.js';
import { celebrate, fall, fallOut, withdraw } from './motion.js';
/** @import { Place, Stacks } from './discs.js' */
/** @import { Cell, Seat } from '../wire.js' */

/**
 * A mark on a cell, from a hint or the analysis.
 * @typedef {Place & { kind: 'good' | 'bad' | 'threat' | 'lined' }} Pointer
 */

/**
 * @typedef {object} Extras
 * @property {string[]} [board] The confirmed discs, where a state gives them. The moves then only say how they got there.
 * @property {Cell[]} [line] The winning cells.
 * @property {Pointer[]} [pointers]
 * @property {boolean} [playable] Whether this person plays, and so has the columns' buttons.
 * @property {Seat | null} [mover] Whose move a click would make now.
 * @property {string} [movesFrom] The moves that it would follow, if not all those on show.
 * @property {string | null} [pending] A next move that awaits confirmation.
 *
 * @typedef {import('../game/variants.js').Game & Extras} BoardView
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
  const grid = h('div', { class: 'board' });
  const loose = h('div', { class: 'loose' });
  const marks = h('div', { class: 'marks', 'aria-hidden': 'true' });
  const controls = createControls(signal, grid, options);
  const description = createDescription();
  const rack = h('div', { class: 'rack' }, grid, loose, marks);
  const element = h('div', { class: 'toy' });

  let rows = 0;
  /** @type {Stacks} */
  let drawn = [];
  /** The moves that led to it; null before the first position, which appears without motion. @type {string | null} */
  let drawnMoves = null;
  let marked = '';
  /** @type {Place & { moves: string, element: Element } | null} */
  let pendingDisc = null;

  /** @param {BoardView} view */
  function show(view) {
    const { moves, board, line = [], pointers = [], playable = false, mover = null, pending } = view;
    const rules = rulesOf(view);
    const stacks = board ? stacksOf(board) : stacksAfter(moves, rules.columns);
    if (rules.columns !== drawn.length || rules.rows !== rows) build(rules.columns, rules.rows);
    drawDiscs(stacks, moves);
    drawPending(moves, pending && !isPop(pending) ? pending : null);

    const last = moves.length > (view.opening ?? 0) ? moves.slice(-1) : '';
    const moveMarks = [
      ...(last ? [{ ...placeOf(moves.slice(0, -1), last), kind: isPop(last) ? 'last popped' : 'last' }] : []),
      ...(pending && isPop(pending) ? [{ ...placeOf(moves, pending), kind: 'popping' }] : []),
    ];
    drawMarks(line, [...moveMarks, ...pointers]);
    controls.show(view.movesFrom === undefined ? stacks : stacksAfter(view.movesFrom, rules.columns), rows, mover, playable);
    description.show(stacks, rows, line);
    setChildren(element, [controls.drops, rack, playable && rules.pop_out && controls.pops, description.element]);
  }

  /** Empties the board at once, while copies of its discs fall out of the bottom. */
  function spill() {
    drawn.forEach((stack, index) => stack.forEach((seat, below) => fallOut(addLoose({ column: index + 1, row: below + 1 }, seat, 'spilled'), rows, 30 * (index + 1))));
    drawDiscs(drawn.map(() => []), '');
  }

  /**
   * @param {number} across
   * @param {number} down
   */
  function build(across, down) {
    [rows, drawn, drawnMoves, marked] = [down, stacksAfter('', across), null, ''];
    grid.replaceChildren(...drawn.map(() => h('div', { class: 'column' }, ...upTo(rows).map(() => h('div', { class: 'tile' })))));
    loose.replaceChildren();
    element.style.setProperty('--across', String(across));
    element.style.setProperty('--down', String(down));
  }

  /**
   * @param {Stacks} stacks
   * @param {string} moves
   */
  function drawDiscs(stacks, moves) {
    // The discs alone cannot tell a pop from a step back.
    const since = drawnMoves !== null && moves.startsWith(drawnMoves) ? moves.slice(drawnMoves.length) : '';
    // A confirmed disc carries on the fall of the pending one that it replaces.
    const confirmed = pendingDisc && moves.startsWith(pendingDisc.moves) ? pendingDisc : null;
    const elapsed = confirmed?.element.getAnimations()[0]?.currentTime;
    stacks.forEach((stack, index) => {
      const column = index + 1;
      const kept = [...drawn[index]];
      const popped = kept.splice(0, since.split(popIn(column)).length - 1);
      popped.forEach((seat, below) => fallOut(addLoose({ column, row: below + 1 }, seat, 'spilled'), popped.length));
      const hasGrown = drawnMoves !== null && kept.every((seat, below) => seat === stack[below]);
      for (const row of upTo(rows)) {
        const seat = stack[row - 1];
        if (seat === drawn[index][row - 1] && !popped.length) continue;
        const disc = seat && h('div', { class: `player player-${seat}` });
        setChildren(tileOf({ column, row }), [disc]);
        if (!disc || !hasGrown) continue;
        if (row <= kept.length) fall(disc, popped.length);
        else if (confirmed?.column !== column || confirmed.row !== row) fall(disc, rows + 1 - row);
        else if (elapsed !== undefined) fall(disc, rows + 1 - row, elapsed ?? 0);
      }
    });
    if (confirmed) {
      confirmed.element.remove();
      pendingDisc = null;
    }
    [drawn, drawnMoves] = [stacks, moves];
  }

  /**
   * @param {string} moves
   * @param {string | null} drop
   */
  function drawPending(moves, drop) {
    if (drop && pendingDisc?.moves === moves + drop) return;
    if (pendingDisc) {
      pendingDisc.element.classList.replace('pending', 'withdrawn');
      withdraw(pendingDisc.element, rows + 1 - pendingDisc.row);
    }
    pendingDisc = null;
    if (!drop) return;
    const place = placeOf(moves, drop);
    pendingDisc = { ...place, moves: moves + drop, element: addLoose(place, seatAt(moves.length), 'pending') };
    fall(pendingDisc.element, rows + 1 - place.row);
  }

  /**
   * @param {Cell[]} line
   * @param {(Place & { kind: string })[]} others
   */
  function drawMarks(line, others) {
    const key = JSON.stringify([line, others]);
    if (key === marked) return;
    marked = key;
    const cells = line.map(([column, row]) => ({ column, row }));
    marks.replaceChildren(...cells.map((cell) => placed('winning', cell)), ...others.map((mark) => placed(mark.kind, mark)));
    cells.forEach((cell, place) => celebrate(tileOf(cell).children[0], place));
  }

  /**
   * @param {Place} place
   * @param {Seat} seat
   * @param {string} kind
   */
  function addLoose(place, seat, kind) {
    return loose.appendChild(placed(`disc seat-${seat} ${kind}`, place));
  }

  /** @param {Place} place */
  function tileOf({ column, row }) {
    return grid.children[column - 1].children[rows - row];
  }

  /**
   * @param {string} className
   * @param {Place} place
   */
  function placed(className, { column, row }) {
    const mark = h('div', { class: className });
    mark.style.gridArea = `${rows + 1 - row} / ${column}`;
    return mark;
  }

  return { element, show, spill, focusTarget: controls.focusTarget };
}
