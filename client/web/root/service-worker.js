// Keeps the pages that need no server working offline. The build fills in these two values.
const RELEASE = '{{assets}}';
const OFFLINE = '{{offline}}'.split(' ');

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener('install', (event) => {
  event.waitUntil(caches.open(RELEASE).then((cache) => cache.addAll(OFFLINE)).then(() => worker.skipWaiting()));
});

worker.addEventListener('activate', (event) => {
  event.waitUntil(dropOldReleases().then(() => worker.clients.claim()));
});

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== 'GET') return;
  if (pathname.startsWith(`${RELEASE}/`)) event.respondWith(asset(request));
  else if (request.mode === 'navigate' && !pathname.startsWith('/r/')) event.respondWith(page(request, pathname));
});

async function dropOldReleases() {
  const old = (await caches.keys()).filter((name) => name.startsWith('/assets/') && name !== RELEASE);
  await Promise.all(old.map((name) => caches.delete(name)));
}

/**
 * An asset's path names its content, so a kept copy is always right.
 * @param {Request} request
 */
async function asset(request) {
  const kept = await caches.match(request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(request);
  if (response.ok) keep(request.url, response.clone());
  return response;
}

/**
 * The network comes first, so that a kept page never hides a new release.
 * @param {Request} request
 * @param {string} path
 */
async function page(request, path) {
  const response = await fetch(request).catch(() => Response.error());
  if (response.type === 'error' || response.status >= 500) {
    return (await caches.match(path, { ignoreVary: true })) ?? response;
  }
  // A newer release's page is left to its own worker, which keeps the assets to go with it.
  if (response.ok && (await response.clone().text()).includes(RELEASE)) keep(path, response.clone());
  return response;
}

/**
 * @param {string} url
 * @param {Response} response
 */
function keep(url, response) {
  // A full disk costs only the offline copy.
  caches.open(RELEASE).then((cache) => cache.put(url, response)).catch(() => {});
}
