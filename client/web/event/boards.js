import { h, setChildren } from '../ui/dom.js';
import { Feed } from '../watching/feed.js';
import { keepLineup } from '../watching/lineup.js';
import { createPlaces } from '../watching/places.js';

/**
 * An event's top games, live. Each stays to its end, unless the very top game needs its place.
 * @param {import('./attendance.js').Attendance} attendance
 * @param {number} most
 * @param {() => void} countChanged
 */
export function createBoards({ signal, connection }, most, countChanged) {
  const element = h('div', { class: 'boards' });
  const places = createPlaces(signal);
  const feed = new Feed(signal, connection, draw);
  const lineUp = keepLineup(feed, most);
  const count = () => element.childElementCount;

  function draw() {
    const before = count();
    setChildren(element, places(feed.places));
    element.dataset.count = String(count());
    if (count() !== before) countChanged();
  }

  /** @param {string[] | null} rooms The best-ranked first, or null to show and follow nothing. */
  function follow(rooms) {
    // While no game is in play, the last results stay.
    if (rooms?.length === 0) lineUp(feed.rooms.map((room) => ({ room, status: 'over', spectators: 0 })));
    else lineUp(rooms && rooms.map((room, index) => ({ room, status: 'playing', spectators: index === 0 ? 1 : 0 })));
  }

  return { element, follow, count };
}
