import { h, setChildren } from '../ui/dom.js';
import { onResize } from '../ui/lifetime.js';
import { createPlaces } from './places.js';

/** A card with its share of the gaps, in cells. styles/game-card.css and tv.css make it so. */
const CARD = { width: 7.8, height: 9.7 };
/** Below this the names cannot be read, and the wall scrolls instead. */
const LEAST_CELL = 19;

/**
 * Cards in as many columns as makes them largest.
 * @param {AbortSignal} signal
 */
export function createWall(signal) {
  const element = h('div', { class: 'wall' });
  const places = createPlaces(signal);
  let count = 0;
  onResize(signal, [document.body], fit);

  /** @param {import('./feed.js').Feed} feed */
  function show(feed) {
    setChildren(element, places(feed.places));
    if (count === element.childElementCount) return;
    count = element.childElementCount;
    fit();
  }

  function fit() {
    const width = element.clientWidth;
    const height = document.documentElement.clientHeight - element.offsetTop;
    const choices = Array.from({ length: count }, (_, index) => index + 1);
    const cells = choices.map((columns) => Math.min(width / columns / CARD.width, height / Math.ceil(count / columns) / CARD.height));
    const largest = Math.max(0, ...cells);
    const scrolls = largest < LEAST_CELL;
    const columns = scrolls ? Math.max(1, Math.min(count, Math.floor(width / CARD.width / LEAST_CELL))) : cells.indexOf(largest) + 1;
    element.classList.toggle('scrolls', scrolls);
    element.style.setProperty('--height', `${height - 1}px`);
    element.style.setProperty('--columns', String(columns));
    element.style.setProperty('--cell', `${Math.floor(scrolls ? width / columns / CARD.width : largest)}px`);
  }

  return { element, show };
}
