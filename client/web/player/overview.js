import { noteRestriction } from '../moderation/restriction.js';
import { isKeyInUse, noteOwnRooms } from '../online/memory.js';
import { Timer } from '../ui/lifetime.js';
import { fetchOverview } from './api.js';
import { playerKey } from './key.js';
import { giveKeylessSeats } from './migration.js';
/** @import { Overview } from '../wire.js' */

const LOOK_EVERY_MS = 3000;

/**
 * @typedef {object} Follower
 * @property {() => Promise<boolean>} loadGames Fetches the finished games, and says whether that worked.
 * @property {(overview: Overview, askedAt: number) => unknown} show
 * @property {(answer: { message: string }) => void} failed
 */

/** @type {Overview} */
const OF_NEWCOMER = { player: '', rooms: [], record: { won: 0, tied: 0, lost: 0 }, opponents: [] };

/**
 * Keeps a page up to date with the player's rooms and results, while it is in view.
 * @param {AbortSignal} signal
 * @param {Follower} follower
 * @returns {() => Promise<void>} Asks at once, and not at the next look.
 */
export function followOverview(signal, { loadGames, show, failed }) {
  const timer = new Timer(signal);
  let isAsking = false;
  /** The standings at which the finished games were last loaded. */
  let loadedAt = '';
  const refreshInView = () => document.hidden || refresh();
  // This also covers a return by the Back button.
  document.addEventListener('visibilitychange', refreshInView, { signal });
  // The service worker has had a push.
  navigator.serviceWorker?.addEventListener('message', refreshInView, { signal });
  refresh();

  async function refresh() {
    if (isAsking) return;
    isAsking = true;
    // The server takes a key with nothing behind it for a guess, so a newcomer's is not shown to it.
    if (isKeyInUse()) await look();
    else show(OF_NEWCOMER, 0);
    isAsking = false;
    timer.set(LOOK_EVERY_MS, refreshInView);
  }

  async function look() {
    await giveKeylessSeats(playerKey());
    const askedAt = Date.now();
    const answer = await fetchOverview();
    if (signal.aborted) return;
    if (!answer.ok) return failed(answer);
    const { player, rooms, record, opponents } = answer.body;
    noteRestriction(answer.body);
    noteOwnRooms(rooms.map(({ state }) => state.room));
    const standings = JSON.stringify([player, record, opponents]);
    if (standings !== loadedAt && (await loadGames())) loadedAt = standings;
    await show(answer.body, askedAt);
  }

  return refresh;
}
