// The Web Animations API leaves no attribute on an element, so the board's markup stays exact.
import { prefersStillness } from '../ui/dom.js';

const ACCELERATE = 'cubic-bezier(0.45, 0, 0.9, 0.55)';

/**
 * A disc falls into its place, and bounces once.
 * @param {Element} disc
 * @param {number} height In cells.
 * @param {CSSNumberish} [elapsedMs] How far the fall has already come.
 */
export function fall(disc, height, elapsedMs = 0) {
  if (prefersStillness()) return;
  const keyframes = [
    { translate: down(-height), easing: ACCELERATE },
    { translate: down(0), offset: 0.64, easing: 'ease-out' },
    { translate: down(-0.04 * height), offset: 0.82, easing: 'ease-in' },
    { translate: down(0) },
  ];
  disc.animate(keyframes, { duration: 180 * Math.sqrt(height) }).currentTime = elapsedMs;
}

/**
 * A winning disc pulses, in turn with the others of its line.
 * @param {Element} disc
 * @param {number} place
 */
export function celebrate(disc, place) {
  if (prefersStillness()) return;
  const keyframes = { scale: [1, 0.72, 1], filter: ['none', 'brightness(1.5)', 'none'] };
  disc.animate(keyframes, { duration: 700, delay: 400 + 110 * place, iterations: 3, easing: 'ease-in-out' });
}

/**
 * A copy of a disc falls out through the bottom, and is removed.
 * @param {Element} copy
 * @param {number} rows How many may have to be passed.
 */
export function fallOut(copy, rows, delayMs = 0) {
  const keyframes = [{ translate: down(0), easing: ACCELERATE }, { translate: down(rows + 1.5) }];
  leave(copy, keyframes, { duration: 205 * Math.sqrt(rows + 1.5), delay: delayMs });
}

/**
 * A disc that was not confirmed rises out again, and is removed.
 * @param {Element} disc
 * @param {number} height
 */
export function withdraw(disc, height) {
  leave(disc, [{ translate: down(-height), opacity: 0 }], { duration: 450, easing: 'ease-in' });
}

/**
 * @param {Element} element
 * @param {Keyframe[]} keyframes
 * @param {KeyframeAnimationOptions} timing
 */
function leave(element, keyframes, timing) {
  const remove = () => element.remove();
  if (prefersStillness()) remove();
  else element.animate(keyframes, { ...timing, fill: 'both' }).finished.then(remove, remove);
}

/** @param {number} cells */
function down(cells) {
  return `0 calc(${cells} * var(--cell))`;
}
