import { h, isShortcut, setChildren } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { colourOf, columnOf, isPop, popIn, upTo } from './discs.js';
/** @import { Seat } from '../wire.js' */

const MOST_COLUMNS = 9;
/** Not every touch screen counts taps, so two this close are taken for a double tap. */
const DOUBLE_TAP_MS = 300;
/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * @typedef {object} ControlOptions
 * @property {(move: string) => void} [onMove] Called for every choice, in turn or not, unless the column is full or its bottom disc is not the mover's.
 * @property {boolean} [everyClickCounts] Whether a double click is two choices, as on one device.
 * @property {() => boolean} [arrowsStep] Whether the arrows belong to a stepper now. Then only Tab brings the focus here.
 */

/**
 * The rows of buttons that drop and pop, and the other ways to choose a move: the pointer and the keys.
 * @param {AbortSignal} signal
 * @param {HTMLElement} surface The element whose children are the columns.
 * @param {ControlOptions} options
 */
export function createControls(signal, surface, { onMove, everyClickCounts, arrowsStep }) {
  const drops = createRow('drops', 'Columns', 'Drop in', String);
  const pops = createRow('drops pops', 'Pops', 'Pop', popIn);
  /** Why the mover cannot make a move, by that move. @type {Record<string, string | false | null>} */
  let refusals = {};
  let columns = 0;
  let chosen = 0;
  let touching = false;
  let lastTap = { move: '', at: 0 };

  surface.addEventListener('click', (event) => click(event, String(columnAt(event))));
  for (const area of [surface, drops.toolbar]) {
    area.addEventListener('pointermove', (event) => aim(event.pointerType === 'touch' ? 0 : columnAt(event)));
    area.addEventListener('pointerleave', () => aim(0));
  }
  // A click does not say in every browser what made it.
  for (const area of [surface, drops.toolbar, pops.toolbar]) area.addEventListener('pointerdown', (event) => (touching = event.pointerType === 'touch'));
  if (onMove) document.addEventListener('keydown', press, { signal });

  /**
   * @param {string} className
   * @param {string} name
   * @param {string} verb
   * @param {(column: number) => string} moveIn
   */
  function createRow(className, name, verb, moveIn) {
    const buttons = upTo(MOST_COLUMNS).map((column) =>
      h('button', { 'aria-label': `${verb} column ${column}`, onclick: (event) => click(event, moveIn(column)), onfocus: () => choose(column) }, h('span')),
    );
    const toolbar = h('div', { role: 'toolbar', 'aria-label': name, onmousedown: (event) => arrowsStep?.() && event.preventDefault() });
    return { buttons, toolbar, element: h('div', { class: className, 'data-harmless': true }) };
  }

  /**
   * @param {import('./discs.js').Stacks} stacks
   * @param {number} rows
   * @param {Seat | null} mover Whose move a choice would make now.
   * @param {boolean} playable Whether this person plays at all, and so has the buttons.
   */
  function show(stacks, rows, mover, playable) {
    if (columns !== stacks.length) choose(Math.ceil((columns = stacks.length) / 2));
    for (const { element, toolbar, buttons } of [drops, pops]) {
      setChildren(toolbar, buttons.slice(0, columns));
      setChildren(element, [playable && toolbar]);
    }
    refusals = {};
    stacks.forEach((stack, index) => {
      const [column, drop, pop] = [index + 1, drops.buttons[index], pops.buttons[index]];
      const full = stack.length === rows;
      const contents = stack.length ? `From the bottom: ${stack.map(colourOf).join(', ')}` : 'Empty';
      drop.setAttribute('aria-description', full ? `Full. ${contents}` : contents);
      drop.dataset.key = full ? 'Full' : String(column);
      drop.children[0].className = mover && !full ? `disc seat-${mover}` : '';
      pop.setAttribute('aria-description', contents);
      pop.setAttribute('aria-disabled', String(stack[0] !== mover));
      refusals[column] = mover && full && `Column ${column} is full.`;
      refusals[popIn(column)] = mover && stack[0] !== mover && `Column ${column} has no ${colourOf(mover)} disc at the bottom.`;
    });
  }

  /**
   * @param {MouseEvent} event
   * @param {string} move
   */
  function click(event, move) {
    const tapped = touching && event.detail > 0;
    const doubleTap = tapped && move === lastTap.move && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
    if (tapped) lastTap = { move, at: event.timeStamp };
    if (drops.toolbar.isConnected && (everyClickCounts || (event.detail < 2 && !doubleTap))) make(move);
  }

  /** @param {string} move */
  function make(move) {
    const refusal = refusals[move];
    if (refusal) notify(refusal);
    else onMove?.(move);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (!drops.toolbar.isConnected || !isShortcut(event)) return;
    const { key } = event;
    const focused = [drops, pops].find(({ toolbar }) => toolbar.contains(document.activeElement));
    const takesFocus = focused || !arrowsStep?.();
    const step = ARROWS[key];
    if (step && takesFocus) {
      event.preventDefault();
      (focused ?? drops).buttons[focused ? (chosen - 1 + step + columns) % columns : chosen - 1].focus();
    } else if (focused && pops.toolbar.isConnected && (key === 'ArrowUp' || key === 'ArrowDown')) {
      event.preventDefault();
      (key === 'ArrowUp' ? drops : pops).buttons[chosen - 1].focus();
    } else if (event.repeat) {
      if (focused && key === 'Enter') event.preventDefault();
    } else if (/^[1-9a-i]$/.test(key)) {
      const button = (isPop(key) ? pops : drops).buttons[columnOf(key) - 1];
      if (!button.isConnected) return;
      if (takesFocus) button.focus({ preventScroll: true });
      make(key);
    }
  }

  /**
   * Each row is one stop for Tab.
   * @param {number} column
   */
  function choose(column) {
    chosen = column;
    for (const { buttons } of [drops, pops]) buttons.forEach((button, index) => (button.tabIndex = index + 1 === column ? 0 : -1));
  }

  /** @param {number} column 0 for none. */
  function aim(column) {
    drops.buttons.forEach((button, index) => button.classList.toggle('aimed', index + 1 === column));
  }

  /** @param {MouseEvent} event */
  function columnAt({ target, clientX }) {
    const all = [...surface.children];
    const hit = all.findIndex((column) => column.contains(/** @type {Node} */ (target)));
    if (hit >= 0) return hit + 1;
    return all.slice(0, -1).filter((column) => column.getBoundingClientRect().right <= clientX).length + 1;
  }

  const focusTarget = () => (drops.toolbar.isConnected && !arrowsStep?.() ? drops.buttons[chosen - 1] : null);
  return { drops: drops.element, pops: pops.element, show, focusTarget };
}
