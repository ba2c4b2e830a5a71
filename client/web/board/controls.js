import { h, isShortcut, setChildren } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { COLUMNS, colourOf, discsOf, isFull } from './discs.js';
/** @import { Seat } from '../wire.js' */

/** Not every touch screen counts taps, so two this close are taken for a double tap. */
const DOUBLE_TAP_MS = 300;
/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * @typedef {object} ControlOptions
 * @property {(column: number) => void} [onDrop] Called for every choice of a column, in turn or not, unless it is full.
 * @property {boolean} [everyClickCounts] Whether a double click is two choices, as on one device.
 * @property {() => boolean} [arrowsStep] Whether the arrows belong to a stepper now. Then only Tab brings the focus here.
 */

/**
 * The row of drop buttons, and the other ways to choose a column: the pointer and the keys.
 * @param {AbortSignal} signal
 * @param {HTMLElement} surface The element whose width is the seven columns.
 * @param {ControlOptions} options
 */
export function createControls(signal, surface, { onDrop, everyClickCounts, arrowsStep }) {
  const buttons = COLUMNS.map((column) =>
    h('button', {
      'aria-label': `Drop in column ${column}`,
      onclick: (event) => click(event, column),
      onfocus: () => choose(column),
    }, h('span', { class: 'disc' })),
  );
  const toolbar = h('div', { role: 'toolbar', 'aria-label': 'Columns' }, ...buttons);
  const element = h('div', { class: 'drops', 'data-harmless': true });
  /** The columns that refuse the mover's disc. @type {number[]} */
  let refusing = [];
  let chosen = 4;
  let touching = false;
  let lastTap = { column: 0, at: 0 };
  choose(chosen);

  surface.addEventListener('click', (event) => click(event, columnAt(event)));
  for (const area of [surface, toolbar]) {
    area.addEventListener('pointermove', (event) => aim(event.pointerType === 'touch' ? 0 : columnAt(event)));
    // A click does not say in every browser what made it.
    area.addEventListener('pointerdown', (event) => (touching = event.pointerType === 'touch'));
    area.addEventListener('pointerleave', () => aim(0));
  }
  toolbar.addEventListener('mousedown', (event) => arrowsStep?.() && event.preventDefault());
  if (onDrop) document.addEventListener('keydown', press, { signal });

  /**
   * @param {string} moves
   * @param {Seat | null} mover Whose disc a choice would drop now.
   * @param {boolean} playable Whether this person plays at all, and so has the buttons.
   */
  function show(moves, mover, playable) {
    setChildren(element, [playable && toolbar]);
    const discs = discsOf(moves);
    refusing = mover ? COLUMNS.filter((column) => isFull(moves, column)) : [];
    for (const column of COLUMNS) {
      const stack = discs.filter((disc) => disc.column === column).map((disc) => colourOf(disc.seat));
      const full = isFull(moves, column);
      const contents = stack.length ? `From the bottom: ${stack.join(', ')}` : 'Empty';
      buttons[column - 1].setAttribute('aria-description', full ? `Full. ${contents}` : contents);
      buttons[column - 1].dataset.key = full ? 'Full' : String(column);
      buttons[column - 1].children[0].className = mover && !full ? `disc seat-${mover}` : '';
    }
  }

  /**
   * @param {MouseEvent} event
   * @param {number} column
   */
  function click(event, column) {
    const tapped = touching && event.detail > 0;
    const doubleTap = tapped && column === lastTap.column && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
    if (tapped) lastTap = { column, at: event.timeStamp };
    if (toolbar.isConnected && (everyClickCounts || (event.detail < 2 && !doubleTap))) drop(column);
  }

  /** @param {number} column */
  function drop(column) {
    if (refusing.includes(column)) notify(`Column ${column} is full.`);
    else onDrop?.(column);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (!toolbar.isConnected || !isShortcut(event)) return;
    const focused = toolbar.contains(document.activeElement);
    const step = ARROWS[event.key];
    if (step && (focused || !arrowsStep?.())) {
      event.preventDefault();
      buttons[focused ? (chosen - 1 + step + COLUMNS.length) % COLUMNS.length : chosen - 1].focus();
    } else if (event.repeat) {
      if (focused && event.key === 'Enter') event.preventDefault();
    } else if (/^[1-7]$/.test(event.key)) {
      if (focused || !arrowsStep?.()) buttons[Number(event.key) - 1].focus({ preventScroll: true });
      drop(Number(event.key));
    }
  }

  /**
   * The row is one stop for Tab.
   * @param {number} column
   */
  function choose(column) {
    chosen = column;
    buttons.forEach((button, index) => (button.tabIndex = index + 1 === column ? 0 : -1));
  }

  /** @param {number} column 0 for none. */
  function aim(column) {
    buttons.forEach((button, index) => button.classList.toggle('aimed', index + 1 === column));
  }

  /** @param {MouseEvent} event */
  function columnAt({ target, clientX }) {
    const columns = [...surface.children];
    const hit = columns.findIndex((column) => column.contains(/** @type {Node} */ (target)));
    if (hit >= 0) return hit + 1;
    return columns.slice(0, -1).filter((column) => column.getBoundingClientRect().right <= clientX).length + 1;
  }

  return { element, show, focusTarget: () => (toolbar.isConnected && !arrowsStep?.() ? buttons[chosen - 1] : null) };
}
