import { fetchOverview } from '../player/api.js';
import { isForBots } from '../rating/marks.js';
import { askAside } from '../ui/background.js';
import { createGameList } from './game-list.js';
import { publicGame } from './listing.js';
/** @import { Listing } from '../wire.js' */

const MOST_SHOWN = 5;
const ONLY_YOU = 'Only you, in another tab or on another device. You are never paired with yourself: to play both sides, choose A friend.';

/**
 * The other public rooms that lack an opponent, for someone who waits in one. Without it, two
 * people who chose different clocks or rules would each wait for a third.
 * @param {AbortSignal} signal
 * @param {(listing: Listing) => void} join
 */
export function createOthersWaiting(signal, join) {
  const list = createGameList('Also looking for a game');
  let anyone = false;

  /**
   * Asks the server. If it does not answer, the list stays as it is.
   * @param {() => string | undefined} ownRoom
   * @returns {Promise<boolean | undefined>} Whether the reader's own room is listed, if that is known.
   */
  async function refresh(ownRoom) {
    /** @type {import('../ui/api.js').Answer<{ rooms: Listing[] }>} */
    const answer = await askAside(signal, '/api/rooms');
    if (!answer.ok) return undefined;
    const waiting = answer.body.rooms.filter((listing) => listing.status === 'waiting' && !isForBots(listing));
    const others = waiting.filter((listing) => listing.room !== ownRoom());
    const mine = others.length ? await fetchOverview() : null;
    const strangers = others.filter(({ room }) => !(mine?.ok && mine.body.rooms.some(({ state }) => state.room === room)));
    list.show(strangers.slice(0, MOST_SHOWN).map((listing) => ({ ...publicGame(listing), choose: () => join(listing) })), ONLY_YOU);
    anyone = others.length > 0;
    return others.length < waiting.length;
  }

  return { refresh, show: () => anyone && list.element };
}
