// A control that has just appeared under the pointer ignores the click that was meant for the last
// one. Loading this module guards the whole page. The keyboard and the board are never held back.
//
// Two attributes tune it. `data-harmless` exempts a control, or all within an element.
// `data-meaning` makes a control count as new whenever its value changes.

/** About how long it takes to notice a change, and to hold back a click that is already on its way. */
const REACTION_MS = 500;
/** A click this soon after the last one, and this near to it, repeats it. */
const REPEAT = { ms: 1000, mousePx: 6, touchPx: 20 };

/** @typedef {{ element: Element, text: string | null, meaning: string | null }} Control */

/** Where the pointer is, or where a finger last was. @type {{ x: number, y: number } | null} */
let pointer = null;
/** What lies there. @type {Control | null} */
let under = null;
/** When a change of the page put it there. */
let appearedAt = -Infinity;
/** When the pointer last moved, or a finger came down. */
let aimedAt = -Infinity;
let touching = false;
/** The last click that counted. @type {{ x: number, y: number, at: number, control: Control | null } | null} */
let lastClick = null;

addEventListener('pointermove', aim, { capture: true, passive: true });
addEventListener('pointerdown', (event) => event.pointerType !== 'mouse' && aim(event), { capture: true, passive: true });
// Someone who scrolls has chosen what comes under the pointer.
for (const scrolling of ['wheel', 'pointercancel']) addEventListener(scrolling, () => (pointer = null), { passive: true });
addEventListener('click', judge, { capture: true });
new MutationObserver(lookAgain).observe(document.body, { childList: true, subtree: true, attributeFilter: ['data-meaning', 'open'] });

/** @param {PointerEvent} event */
function aim({ clientX, clientY, pointerType, target }) {
  const control = controlOf(target);
  if (!isSame(control, under)) appearedAt = -Infinity;
  pointer = { x: clientX, y: clientY };
  under = control;
  aimedAt = performance.now();
  touching = pointerType !== 'mouse';
}

function lookAgain() {
  if (!pointer) return;
  const control = controlOf(document.elementFromPoint(pointer.x, pointer.y));
  if (!isSame(control, under)) appearedAt = performance.now();
  under = control;
}

/** @param {MouseEvent} event */
function judge(event) {
  const byKeyboard = event.detail === 0;
  if (byKeyboard) return;
  const control = controlOf(event.target);
  if (control && isSlip(event, control)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else lastClick = { x: event.clientX, y: event.clientY, at: performance.now(), control };
}

/**
 * @param {MouseEvent} event
 * @param {Control} control
 */
function isSlip({ clientX, clientY, detail }, control) {
  const now = performance.now();
  const isNew = now - appearedAt < REACTION_MS;
  const reach = touching ? REPEAT.touchPx : REPEAT.mousePx;
  if (lastClick && now - lastClick.at < REPEAT.ms && Math.hypot(clientX - lastClick.x, clientY - lastClick.y) <= reach) {
    return (isNew || detail > 1) && !isSame(control, lastClick.control);
  }
  // A double click whose first half this page did not see began on the page before.
  return (isNew && aimedAt < appearedAt) || (detail > 1 && !lastClick);
}

/**
 * @param {EventTarget | null} target
 * @returns {Control | null}
 */
function controlOf(target) {
  const element = target instanceof Element ? target.closest('a, button') : null;
  if (!element || element.closest('[data-harmless]')) return null;
  return { element, text: element.ariaLabel ?? element.textContent, meaning: element.getAttribute('data-meaning') };
}

/**
 * A control that was drawn again with the same words is still the same control.
 * @param {Control | null} one
 * @param {Control | null} other
 */
function isSame(one, other) {
  if (!one || !other) return one === other;
  return (one.element === other.element || one.text === other.text) && one.meaning === other.meaning;
}
