// What every page with a rated game needs: the choice of one, and its figures.
import { h } from '../ui/dom.js';
/** @import { SeatRating } from '../wire.js' */

/**
 * The choice of a rated game. `value` is fit for a request.
 * @param {boolean} [checked]
 */
export function createRatedChoice(checked = false) {
  const box = h('input', { type: 'checkbox', checked });
  return { element: h('label', { class: 'check' }, box, 'Rated'), value: () => box.checked || undefined };
}

/** @param {Pick<SeatRating, 'rating' | 'provisional'>} figures */
export function ratingText({ rating, provisional }) {
  return `${rating}${provisional ? '?' : ''}`;
}

/**
 * "1662? +162".
 * @param {SeatRating} figures
 */
export function ratingMark(figures) {
  const change = figures.change ?? null;
  const moved = change !== null && h('b', {}, ` ${change < 0 ? '−' : '+'}${Math.abs(change)}`);
  return h('span', { class: 'rating', title: figures.provisional && 'Provisional rating' }, h('span', { class: 'unseen' }, ' Rating: '), ratingText(figures), moved);
}

/** @param {{ rated?: boolean, bots?: boolean[] | null }} room */
export function isForBots({ rated, bots }) {
  return Boolean(rated && bots);
}
