import { getJson } from '../ui/api.js';
import { createGameList } from './game-list.js';
import { publicGame } from './listing.js';
/** @import { Listing } from '../wire.js' */
/** @import { Session } from './session.js' */

const LOOK_EVERY_MS = 3000;
const MOST_SHOWN = 5;

/**
 * The other public rooms that lack an opponent, for someone who waits in one. Without it, two
 * people who chose different clocks would each wait for a third.
 * @param {Session} session
 * @param {() => void} changed
 */
export function createOthersWaiting(session, changed) {
  const list = createGameList('Also looking for a game');
  let anyone = false;
  let timer = 0;

  function show() {
    timer ||= setTimeout(look, LOOK_EVERY_MS);
    return anyone && list.element;
  }

  async function look() {
    if (session.state?.status !== 'waiting') return;
    /** @type {import('../ui/api.js').Answer<{ rooms: Listing[] }>} */
    const answer = await getJson('/api/rooms');
    const waiting = answer.ok ? answer.body.rooms.filter((listing) => listing.status === 'waiting') : [];
    const others = waiting.filter((listing) => listing.room !== session.room);
    const listed = others.length < waiting.length;
    const wasShown = anyone;
    anyone = listed && others.length > 0;
    list.show(others.slice(0, MOST_SHOWN).map(publicGame));
    if (anyone !== wasShown) changed();
    // A private room is never listed, so its host stops asking until the room changes.
    timer = listed ? setTimeout(look, LOOK_EVERY_MS) : 0;
  }

  return { show };
}
