import { h, setChildren } from '../ui/dom.js';
import { Feed } from '../watching/feed.js';
import { keepLineup } from '../watching/lineup.js';
import { createPlaces } from '../watching/places.js';
import { finalOf } from './bracket-tree.js';

/**
 * An event's top games, live. Each stays to its end, unless the very top game needs its place.
 * @param {import('./session.js').EventSession} eventSession
 * @param {number} most
 * @param {(hasNewCount: boolean) => void} drawn
 */
export function createBoards({ signal, connection }, most, drawn) {
  const element = h('div', { class: 'boards' });
  const places = createPlaces(signal);
  const feed = new Feed(signal, connection, draw);
  const lineUp = keepLineup(feed, most);
  const count = () => element.childElementCount;
  /** The latest room of a final, or none before its first. It is null in any other round. @type {string[] | null} */
  let alone = null;

  function draw() {
    const before = count();
    setChildren(element, places(alone ? alone.map((room) => feed.readings.get(room)) : feed.places));
    element.dataset.count = String(count());
    drawn(count() !== before);
  }

  /** @param {import('../wire.js').EventView | null} view Null to show and follow nothing. */
  function follow(view) {
    const rooms = view && view.boards;
    const isFinal = view && finalOf(view);
    // A final waits for no result to make way, and never shows a board of the round before.
    if (isFinal && (!alone || view.boards.some((room) => !alone?.includes(room)))) {
      alone ??= [];
      lineUp(null);
    }
    alone = isFinal ? (view.boards.length ? view.boards : alone) : null;
    // While no game is in play, the last results stay.
    if (rooms?.length === 0) lineUp(feed.rooms.map((room) => ({ room, status: 'over', spectators: 0 })));
    else lineUp(rooms && rooms.map((room, index) => ({ room, status: 'playing', spectators: index === 0 ? 1 : 0 })));
  }

  return { element, follow, count, readings: feed.readings };
}
