import { holdsSeat } from '../online/memory.js';
import { h, setChildren } from '../ui/dom.js';
import { Feed } from './feed.js';
import { createLinkedCard } from './game-card.js';
import { keepLineup } from './lineup.js';
/** @import { Connection } from '../online/connection.js' */

/**
 * The start page's live board: the most watched public game, while there is one.
 * @param {Connection} connection
 * @param {Element} pitch The page's `h1`.
 */
export function createFeatured(connection, pitch) {
  const feed = new Feed(connection, draw);
  const showLobby = keepLineup(feed, 1);
  const title = h('div', { class: 'row' }, h('h2', {}, 'Live now'), h('a', { class: 'button quiet', href: '/tv' }, 'All live games'));
  const element = h('section', { class: 'card featured', hidden: true });
  // On a page with a board, an `h1` is the winner's alone.
  const plainPitch = h('div', { class: 'headline', role: 'heading', 'aria-level': 1 }, pitch.textContent);
  const card = createLinkedCard(holdsSeat);
  card.caption.setAttribute('role', 'status');
  // Somebody else's moves are not worth interrupting a screen reader for.
  card.caption.setAttribute('aria-live', 'off');

  function draw() {
    const reading = feed.readings.get(feed.rooms[0]);
    if (reading) card.showRoom(reading, true);
    // The last game stays until the next has arrived, so that the page does not jump.
    else if (feed.rooms.length) return;
    else card.rest();
    element.hidden = !reading;
    setChildren(element, reading ? [title, card.element] : []);
    if (reading) pitch.replaceWith(plainPitch);
    else plainPitch.replaceWith(pitch);
  }

  return { element, showLobby, feed };
}
