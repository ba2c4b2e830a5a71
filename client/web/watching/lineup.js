// Which public games to show. A game keeps its place for as long as it deserves one, so that the
// viewer's eye need not follow it around.
import { Timer } from '../ui/lifetime.js';
/** @import { Feed } from './feed.js' */

/** @typedef {Pick<import('../wire.js').Listing, 'room' | 'status' | 'spectators'>} Listing */

/** How long a result, or a game that both players have left, stays before it may be replaced. */
const LINGER_MS = 5000;
const REVIEW_MS = 1000;

/**
 * Keeps `feed` on the most watched public games.
 * @param {Feed} feed
 * @param {number} places
 * @returns {(listings: Listing[] | null) => void} Takes each list of the lobby, or null to show nothing.
 */
export function keepLineup(feed, places) {
  /** @type {Listing[]} */
  let listings = [];
  /** When each shown game was first seen to be out of play. @type {Map<string, number>} */
  let idleSince = new Map();
  const timer = new Timer(feed.signal);

  function review() {
    const now = performance.now();
    idleSince = new Map(feed.rooms.filter(isIdle).map((room) => [room, idleSince.get(room) ?? now]));
    const isSpent = (/** @type {string} */ room) => feed.missing.has(room) || now - (idleSince.get(room) ?? now) >= LINGER_MS;
    const rooms = [...feed.rooms];
    const isNew = (/** @type {Listing} */ { room }) => !rooms.includes(room) && !feed.missing.has(room);

    for (const { room, spectators } of listings.filter((listing) => listing.status === 'playing' && isNew(listing))) {
      const spent = rooms.findIndex(isSpent);
      const place = spent >= 0 ? spent : rooms.length < places ? rooms.length : leastWatched(rooms, spectators);
      if (place >= 0) rooms[place] = room;
    }
    // With nothing to replace it, a result stays while a player does, since a rematch may follow.
    for (const room of rooms.filter((room) => isSpent(room) && !listings.some((listing) => listing.room === room))) {
      rooms[rooms.indexOf(room)] = rooms[rooms.length - 1];
      rooms.pop();
    }
    feed.follow(rooms);
    if (rooms.length) timer.set(REVIEW_MS, review);
  }

  /** @param {string} room */
  function isIdle(room) {
    const state = feed.readings.get(room)?.state;
    return state && (state.status !== 'playing' || !state.players.some((player) => player?.connected));
  }

  /**
   * The place of the game in play with the fewest spectators, if it has fewer than `than`. Else -1.
   * @param {string[]} rooms
   * @param {number} than
   */
  function leastWatched(rooms, than) {
    const audienceOf = (/** @type {string} */ room) => listings.find((listing) => listing.room === room)?.spectators ?? 0;
    const audiences = rooms.map((room) => (idleSince.has(room) ? Infinity : audienceOf(room)));
    const fewest = Math.min(...audiences);
    return fewest < than ? audiences.indexOf(fewest) : -1;
  }

  return (latest) => {
    listings = latest ?? [];
    if (!latest) feed.follow([]);
    review();
    feed.changed();
  };
}
