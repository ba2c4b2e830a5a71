// Keeps the pages that need no server working offline. The build fills in these three values.
const RELEASE = '{{assets}}';
/** In each list the pages come last, so that a page is never kept without its files. */
const AT_ONCE = '{{at once}}'.split(' ');
const LATER = '{{later}}'.split(' ');

/** How long the network may take, where there is a copy to fall back on and where there is none. */
const PATIENCE_MS = { withCopy: 3000, without: 10_000 };

/** Any release's worker has these words in it. */
const SIGNATURE = 'the service worker of connect4';

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener('install', (event) => event.waitUntil(install()));
worker.addEventListener('activate', (event) => event.waitUntil(dropReleasesBut(RELEASE).then(() => worker.clients.claim())));
// A page says when the rest would be in nobody's way. After a failure, the next page asks again.
worker.addEventListener('message', (event) => event.waitUntil(keepAll(LATER).catch(() => {})));

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== 'GET') return;
  if (pathname.startsWith(`${RELEASE}/`)) event.respondWith(asset(request));
  else if (request.mode === 'navigate') event.respondWith(page(event, pathname));
});

/** A new release replaces the old copy only once it holds as much. */
async function install() {
  const wasWhole = await kept(LATER[LATER.length - 1]);
  await keepAll(wasWhole ? [...AT_ONCE, ...LATER] : AT_ONCE);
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
