// Keeps count of the games that wait for the player. All tabs share one tally in storage, and
// whichever finds it old asks the server, so ten tabs ask no more often than one.
import { onAnswer, sendAnswers, withAnswers } from '../challenge/answers.js';
import { isKeyInUse } from '../online/memory.js';
import { fetchOverview } from '../player/api.js';
import { secureKey } from '../player/key.js';
import { reviewDevice } from '../push/device.js';
import { withdrawNotifications } from '../push/notifications.js';
import { PAGE_LIFE, repeat, sleep } from '../ui/lifetime.js';
import { reportLimit } from '../ui/notices.js';
import { load, save } from '../ui/storage.js';
import { showCount } from './count.js';
import { pathOf, waitingPaths } from './games.js';
/** @import { Overview } from '../wire.js' */

/**
 * It holds the paths of games, and no names, since one may be erased.
 * @typedef {{ at: number, waiting: string[], open: string[], hasOpponents: boolean }} Tally
 */

/** How old the tally may get before this tab asks. */
const OLD_MS = { onOpening: 3000, inView: 15_000, hidden: 60_000 };
const CHECK_EVERY_MS = 5000;
/** A page with a list of games asks by itself when it is shown, and this lets it go first. */
const YIELD_MS = 500;

const changes = new EventTarget();
let isWatching = false;
/** Whether this page's own room waits, while its socket says so sooner than any poll. @type {boolean | undefined} */
let waitsHere;

/** Starts the watch, which lasts as long as the page. */
export function watchWaiting() {
  if (isWatching) return;
  isWatching = true;
  addEventListener('storage', ({ key }) => key === 'connect4.waiting' && drawCount());
  document.addEventListener('visibilitychange', () => document.hidden || catchUp());
  // After a push, the service worker passes on what it has found out.
  navigator.serviceWorker?.addEventListener('message', ({ data, ports }) => {
    if (data.overview) noteOverview(data.overview, data.askedAt);
    else if (!ports.length) lookIfOlder(OLD_MS.onOpening);
  });
  repeat(PAGE_LIFE, CHECK_EVERY_MS, () => isOnlyGame() || lookIfOlder(document.hidden ? OLD_MS.hidden : OLD_MS.inView));
  onAnswer(PAGE_LIFE, () => lookIfOlder(0));
  drawCount();
  lookIfOlder(OLD_MS.onOpening);
  sendAnswers();
  reviewDevice();
}

/**
 * @param {Overview} overview
 * @param {number} askedAt
 */
export function noteOverview(overview, askedAt) {
  if (!isKeyInUse()) return;
  const waiting = waitingPaths(withAnswers(overview));
  const open = [...overview.rooms.map(({ state }) => pathOf(state)), ...(overview.events ?? []).map(({ event }) => `/e/${event}`)];
  keep({ at: Date.now(), waiting, open, hasOpponents: overview.opponents.length > 0 });
  // A later notification may be of something that this answer does not know yet.
  withdrawNotifications(({ path, isDue, at }) => at < askedAt && (isDue ? !waiting.includes(path) : !open.includes(path) || isInView(path)));
}

/** @param {boolean} [waits] Whether this page's room waits for the player. Left out when the page no longer knows. */
export function noteOwnRoom(waits) {
  if (waits === waitsHere) return;
  waitsHere = waits;
  if (isWatching) keep(tally());
}

/** The page of the most urgent of the other games that wait. */
export function nextGame() {
  return tally().waiting.find((path) => path !== location.pathname);
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} action
 */
export function onTally(signal, action) {
  changes.addEventListener('change', action, { signal });
}

/** @param {number} ms */
export async function lookIfOlder(ms) {
  if (!isWatching || !isKeyInUse() || Math.abs(Date.now() - tally().at) < ms) return;
  const askedAt = Date.now();
  // This tells the other tabs that the question has been asked.
  save('waiting', { ...tally(), at: askedAt });
  await secureKey();
  if (!isKeyInUse()) return;
  const answer = await fetchOverview();
  if (answer.ok) noteOverview(answer.body, askedAt);
  else reportLimit(answer);
}

export function drawCount() {
  const { waiting } = tally();
  // An event's games go faster than the tally, and its page shows them itself.
  const counted = waiting.filter((path) => path !== location.pathname || !path.startsWith('/e/'));
  showCount(isOnlyGame() ? 0 : counted.length, waiting.length);
  changes.dispatchEvent(new Event('change'));
}

/** A page that Back has brought to life has missed what other tabs stored. */
async function catchUp() {
  drawCount();
  await sleep(PAGE_LIFE, YIELD_MS);
  lookIfOlder(OLD_MS.onOpening);
}

/** With no other game, and nobody who could challenge them, a player has nothing to hear of. */
function isOnlyGame() {
  const { open, hasOpponents } = tally();
  // A hidden tab that has given up its socket hears nothing of its own room.
  if (document.hidden && open.length && waitsHere === undefined) return false;
  return !hasOpponents && open.every((path) => path === location.pathname);
}

/** @param {string} path */
function isInView(path) {
  return path === location.pathname && !document.hidden;
}

/** @returns {Tally} */
function tally() {
  /** @type {Tally} */
  const kept = { at: 0, waiting: [], open: [], hasOpponents: false, ...load('waiting', {}) };
  return withOwnRoom(kept);
}

/**
 * @param {Tally} kept
 * @returns {Tally}
 */
function withOwnRoom(kept) {
  const here = location.pathname;
  const withHere = (/** @type {string[]} */ paths) => [...new Set([...paths, here])];
  if (waitsHere === undefined) return kept;
  return { ...kept, open: withHere(kept.open), waiting: waitsHere ? withHere(kept.waiting) : kept.waiting.filter((path) => path !== here) };
}

/** @param {Tally} next */
function keep(next) {
  save('waiting', withOwnRoom(next));
  drawCount();
}
