import { holdsSeat } from '../online/memory.js';
import { h, setChildren } from '../ui/dom.js';
import { Feed } from './feed.js';
import { keepLineup } from './lineup.js';
import { createPlaces } from './places.js';
/** @import { Connection } from '../online/connection.js' */

/**
 * The start page's live board: the most watched public game, while there is one.
 * @param {AbortSignal} signal
 * @param {Connection} connection
 * @param {Element} pitch The page's `h1`.
 */
export function createFeatured(signal, connection, pitch) {
  const feed = new Feed(signal, connection, draw);
  const title = h('div', { class: 'row' }, h('h2', {}, 'Live now'), h('a', { class: 'button quiet', href: '/tv' }, 'All live games'));
  const element = h('section', { class: 'card featured', hidden: true });
  // On a page with a board, an `h1` is the winner's alone.
  const plainPitch = h('div', { class: 'headline', role: 'heading', 'aria-level': 1 }, pitch.textContent);
  const places = createPlaces(signal, holdsSeat);

  function draw() {
    const [card] = places(feed.rooms.map((room) => feed.readings.get(room)));
    // Somebody else's moves are not worth interrupting a screen reader for.
    card?.querySelector('.caption')?.setAttribute('aria-live', 'off');
    card?.querySelector('.caption')?.setAttribute('role', 'status');
    element.hidden = !card;
    setChildren(element, card ? [title, card] : []);
    if (card) pitch.replaceWith(plainPitch);
    else plainPitch.replaceWith(pitch);
  }

  return { element, showLobby: keepLineup(feed, 1) };
}
