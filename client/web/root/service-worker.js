// Keeps the pages that need no server working offline, and shows notices. The build fills in these four values.
const RELEASE = '{{assets}}';
/** In each list the pages come last, so that a page is never kept without its files. */
const AT_ONCE = '{{at once}}'.split(' ');
const LATER = '{{later}}'.split(' ');
const ON_USE = '{{on use}}'.split(' ');

/** How long the network may take, where there is a copy to fall back on and where there is none. */
const PATIENCE_MS = { withCopy: 3000, without: 10_000 };

/** Any release's worker has these words in it. */
const SIGNATURE = 'the service worker of connect4';

/** @import { Devices, Notice, Overview } from '../wire.js' */

/** How long a tab may take to say where it is. A frozen one never does. */
const TAB_PATIENCE_MS = 300;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener('install', (event) => event.waitUntil(install()));
worker.addEventListener('activate', (event) => event.waitUntil(dropReleasesBut(RELEASE).then(() => worker.clients.claim())));
// A page sends its path when the rest would be in nobody's way. After a failure, the next page asks again.
worker.addEventListener('message', (event) => event.waitUntil(keepAll([...(event.data === ON_USE.at(-1) ? ON_USE : []), ...LATER]).catch(() => {})));

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== 'GET') return;
  if (pathname.startsWith(`${RELEASE}/`)) event.respondWith(asset(request));
  else if (request.mode === 'navigate') event.respondWith(page(event, pathname));
});

worker.addEventListener('push', (event) => event.waitUntil(tell(event.data)));
worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data.path));
});
// If this fails, the next page renews the subscription.
worker.addEventListener('pushsubscriptionchange', (event) => event.waitUntil(resubscribe(event).catch(() => {})));

/** A new release replaces the old copy only once it holds as much. */
async function install() {
  const paths = [...AT_ONCE];
  for (const part of [LATER, ON_USE]) {
    // The first release kept each page by itself, so any page of a part counts.
    const pages = await Promise.all(part.filter((path) => !path.startsWith(RELEASE)).map(kept));
    if (pages.some(Boolean)) paths.push(...part);
  }
  await keepAll(paths);
  await worker.skipWaiting();
}

/** @param {string} release */
async function dropReleasesBut(release) {
  const old = (await caches.keys()).filter((name) => name.startsWith('/assets/') && name !== release);
  await Promise.all(old.map((name) => caches.delete(name)));
}

/** @param {string[]} paths */
async function keepAll(paths) {
  const cache = await caches.open(RELEASE);
  const assets = paths.filter((path) => path.startsWith(RELEASE));
  await Promise.all(assets.map(async (path) => (await cache.match(path, { ignoreVary: true })) ?? cache.add(path)));
  for (const path of paths.filter((path) => !assets.includes(path))) {
    if (await cache.match(path, { ignoreVary: true })) continue;
    const response = await fetch(path);
    // A newer release's page is left to its own worker, which keeps the assets to go with it.
    if (!response.ok || !(await response.clone().text()).includes(RELEASE)) throw new Error(`${path} is not of this release`);
    await cache.put(path, response);
  }
}

/**
 * An asset's path names its content, so a kept copy is always right.
 * @param {Request} request
 */
async function asset(request) {
  return (await kept(request.url)) ?? within(PATIENCE_MS.without, fetch(request));
}

/**
 * The network comes first, so that a kept page never hides a new release.
 * @param {FetchEvent} event
 * @param {string} path
 */
async function page(event, path) {
  const copy = await kept(path.replace(/\b\/$/, ''));
  const response = await within(copy ? PATIENCE_MS.withCopy : PATIENCE_MS.without, fetch(event.request));
  // The server's own page says what is wrong, whatever its status.
  if (response.headers.get('content-security-policy')?.includes('wasm-unsafe-eval')) return response;
  if (isAway(response)) return copy ?? (await kept('/offline')) ?? response;
  event.waitUntil(leaveIfForeign());
  return response;
}

/**
 * No answer, or a proxy's for a server that gives none. A proxy's page would never try again.
 * @param {Response} response
 */
function isAway({ type, status }) {
  return type === 'error' || status >= 502;
}

/** Another program may have taken the port. Its users must not be shown our pages whenever it is down. */
async function leaveIfForeign() {
  const script = await within(PATIENCE_MS.without, fetch(location.href, { cache: 'no-store' }));
  if (isAway(script) || script.status === 429 || (await script.text()).includes(SIGNATURE)) return;
  await worker.registration.unregister();
  await dropReleasesBut('');
}

/** @param {string} url */
function kept(url) {
  return caches.match(url, { ignoreVary: true });
}

/**
 * The answer, or a network error if it fails or is late.
 * @param {number} ms
 * @param {Promise<Response>} answer
 * @returns {Promise<Response>}
 */
function within(ms, answer) {
  const late = new Promise((resolve) => setTimeout(resolve, ms)).then(() => Response.error());
  return Promise.race([answer.catch(() => Response.error()), late]);
}

/**
 * Every push is shown, whatever it holds: a browser ends the subscription of a site that stays silent.
 * @param {PushMessageData | null} data
 */
async function tell(data) {
  /** @type {Partial<Notice>} */
  const notice = (await new Response(data?.text()).json().catch(() => null)) ?? {};
  const { kind, room, event } = notice;
  const [path, at] = [room || event ? pathOf(notice) : '/', Date.now()];
  const [title, body] = wordsFor(notice);
  const isDue = Boolean(room && (kind !== 'joined' || notice.to_move));
  const options = { body, tag: room ?? path, renotify: true, icon: `${RELEASE}/images/icon-192.png`, data: { path, isDue, at } };
  await inTurn(() => worker.registration.showNotification(title, options));

  /** @type {Overview | null} */
  const overview = await askAsPlayer('/api/me').catch(() => null);
  const turns = overview?.rooms.filter(({ seat, state: { turn, offer } }) => turn === seat || (offer && offer.by !== seat));
  const waiting = turns && [...turns, ...(overview?.challenges ?? [])].map(({ state }) => pathOf(state));
  for (const tab of await tabs()) tab.postMessage({ overview, askedAt: at });
  const due = (await inTurn(() => worker.registration.getNotifications())).filter((shown) => shown.data.isDue);
  for (const shown of due) if (waiting && shown.data.at < at && !waiting.includes(shown.data.path)) shown.close();
  await navigator.setAppBadge?.((waiting ?? due).length).catch(() => {});
}

/**
 * Chromium forgets a notification if anyone lists them while it is being shown. A frozen tab may
 * never give up its turn, so the wait has an end.
 * @template T
 * @param {() => Promise<T>} action
 */
function inTurn(action) {
  return navigator.locks.request('notifications', { signal: AbortSignal.timeout(PATIENCE_MS.withCopy) }, action).catch(action);
}

/** @param {Pick<Notice, 'room' | 'event'>} holder */
function pathOf({ room, event }) {
  return event ? `/e/${event}` : `/r/${room}`;
}

/**
 * A title is always our own words, so no name can pass for one.
 * @param {Partial<Notice>} notice
 */
function wordsFor({ kind, name, bot, title, offer, to_move: toMove, in_ms: ms }) {
  const isolated = (/** @type {string} */ text) => `\u2068${text}\u2069`;
  const who = isolated(name ?? 'Your opponent') + (bot ? ' (a bot)' : '');
  const by = ms && new Date(Date.now() + ms).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const game = `Against ${who}.${by ? ` Move by ${by}.` : ''}`;
  /** @type {Record<string, string[] | undefined>} */
  const words = {
    turn: ['Your turn', game],
    deadline: ['Your time is running out', game],
    joined: ['Your game has started', `${who} has joined.${toMove ? ' It is your turn.' : ''}`],
    challenge: ['A challenge', `${who} challenges you.`],
    offer: ['You have an offer', `${who} ${offer === 'takeback' ? 'asks to take back a move' : `offers a ${offer === 'draw' ? 'draw' : 'new game'}`}.`],
    event: ['Your event is on', `${isolated(title ?? 'It')} is waiting for you.`],
  };
  return words[kind ?? ''] ?? ['Connect Four', 'There is news of your games.'];
}

/**
 * Goes to a tab that has this page, or opens one.
 * @param {string} path
 */
async function open(path) {
  const all = await tabs();
  const tab = all[(await Promise.all(all.map(addressOf))).indexOf(path)];
  await (tab?.focus().catch(() => worker.clients.openWindow(path)) ?? worker.clients.openWindow(path));
}

/**
 * The start page turns into a room, and a browser may still give the address that it was loaded at.
 * @param {WindowClient} tab
 */
function addressOf(tab) {
  const { pathname, search } = new URL(tab.url);
  return new Promise((resolve) => {
    if (pathname !== '/') return resolve(pathname + search);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    tab.postMessage({}, [port2]);
    setTimeout(resolve, TAB_PATIENCE_MS, pathname);
  });
}

function tabs() {
  return worker.clients.matchAll({ type: 'window', includeUncontrolled: true });
}

/**
 * Only a device that the server still lists is renewed, so one that was turned off stays off.
 * @param {PushSubscriptionChangeEvent} event
 */
async function resubscribe({ oldSubscription: old, newSubscription }) {
  if (!old) return;
  const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(old.endpoint)), 0, 16);
  const id = [...hash].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  /** @type {Devices} */
  const { devices } = await askAsPlayer('/api/me/push');
  const device = devices.find((each) => each.id === id);
  if (!device) return;
  const made = newSubscription ?? (await worker.registration.pushManager.subscribe(old.options));
  await askAsPlayer('/api/me/push', 'PUT', { ...made.toJSON(), label: device.label });
  if (made.endpoint !== old.endpoint) await askAsPlayer(`/api/me/push/${id}`, 'DELETE');
}

/**
 * A worker cannot read the pages' storage, so it takes the key from the cookie. It rejects on any failure.
 * @param {string} path
 * @param {string} [method]
 * @param {unknown} [json]
 */
async function askAsPlayer(path, method, json) {
  const { key } = await (await within(PATIENCE_MS.withCopy, fetch('/key', { method: 'POST' }))).json();
  const headers = { Authorization: `Bearer ${key}`, 'Content-Type': 'application/json' };
  const response = await within(PATIENCE_MS.withCopy, fetch(path, { method, headers, body: JSON.stringify(json), cache: 'no-store' }));
  if (!key || !response.ok) throw new Error(`${path} has failed`);
  return method ? null : response.json();
}
