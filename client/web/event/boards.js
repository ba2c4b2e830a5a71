import { Feed } from '../watching/feed.js';
import { keepLineup } from '../watching/lineup.js';
import { createPlaces } from '../watching/places.js';
/** @import { Connection } from '../online/connection.js' */

/**
 * An event's top games, live. Each stays to its end, unless the very top game needs its place.
 * @param {Connection} connection
 * @param {number} most
 * @param {() => void} countChanged
 */
export function createBoards(connection, most, countChanged) {
  const places = createPlaces('boards');
  const feed = new Feed(connection, draw);
  const lineUp = keepLineup(feed, most);
  const count = () => places.element.childElementCount;

  function draw() {
    const before = count();
    places.show(feed.rooms.filter((room) => !feed.missing.has(room)).map((room) => feed.readings.get(room)), connection.isOpen);
    places.element.dataset.count = String(count());
    if (count() !== before) countChanged();
  }

  /** @param {string[] | null} rooms The best-ranked first, or null to show and follow nothing. */
  function follow(rooms) {
    // While no game is in play, the last results stay.
    if (rooms?.length === 0) lineUp(feed.rooms.map((room) => ({ room, status: 'over', spectators: 0 })));
    else lineUp(rooms && rooms.map((room, index) => ({ room, status: 'playing', spectators: index === 0 ? 1 : 0 })));
    draw();
  }

  return { element: places.element, feed, follow, count };
}
