import { isKeyInUse, noteOwnRooms } from '../online/memory.js';
import { fetchOverview, giveHeldSeats } from './api.js';
/** @import { Overview } from '../wire.js' */

const LOOK_EVERY_MS = 3000;

/**
 * @typedef {object} Follower
 * @property {() => boolean} [isShown] Once it is not, the server is left alone until the next call.
 * @property {() => Promise<boolean>} loadGames Fetches the finished games, and says whether that worked.
 * @property {(overview: Overview) => void} show
 * @property {(answer: { message: string }) => void} failed
 */

/** @type {Overview} */
const OF_NEWCOMER = { player: '', rooms: [], record: { won: 0, tied: 0, lost: 0 }, opponents: [] };

/**
 * Keeps a page up to date with the player's rooms and results, while it is in view.
 * @param {Follower} follower
 * @returns {() => Promise<void>} Asks now, and from then on.
 */
export function followOverview({ isShown = () => true, loadGames, show, failed }) {
  let timer = 0;
  let isAsking = false;
  /** The standings at which the finished games were last loaded. */
  let loadedAt = '';
  // This also covers a return by the Back button.
  document.addEventListener('visibilitychange', () => document.hidden || refresh());

  async function refresh() {
    if (isAsking || !isShown()) return;
    clearTimeout(timer);
    isAsking = true;
    // The server takes a key with nothing behind it for a guess, so a newcomer's is not shown to it.
    if (isKeyInUse()) await look();
    else show(OF_NEWCOMER);
    isAsking = false;
    timer = setTimeout(() => document.hidden || refresh(), LOOK_EVERY_MS);
  }

  async function look() {
    await giveHeldSeats();
    const answer = await fetchOverview();
    if (!answer.ok) return failed(answer);
    const { player, rooms, record, opponents } = answer.body;
    noteOwnRooms(rooms.map(({ state }) => state.room));
    const standings = JSON.stringify([player, record, opponents]);
    if (standings !== loadedAt && (await loadGames())) loadedAt = standings;
    show(answer.body);
  }

  return refresh;
}
