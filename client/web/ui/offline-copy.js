// The service worker takes a small copy of the site at once. The rest, with the engine and its books,
// is twice the size of an online game, so it waits for a time when nobody is on their way to one.

/** How long the start page, the player's own, or a room whose game has ended, must be left alone. */
const QUIET_MS = 10_000;

let gameHasEnded = false;
let timer = 0;

// Only a secure origin has service workers. A page works without one, so a refusal is no error.
addEventListener('load', async () => {
  // A hall of phones on one network, or a screen on a wall, has no use for it.
  if (/^\/(e\/|organise|tv)/.test(location.pathname)) return;
  try {
    await navigator.serviceWorker.register('/service-worker.js');
  } catch {
    return;
  }
  if (!['/', '/me'].includes(location.pathname) && !isInRoom()) {
    // Just after an upgrade, the worker that hears first may be the old one.
    navigator.serviceWorker.addEventListener('controllerchange', completeCopy);
    return completeCopy();
  }
  for (const sign of ['pointermove', 'pointerdown', 'keydown']) addEventListener(sign, awaitQuiet, { passive: true });
  awaitQuiet();
});

export function noteGameEnded() {
  gameHasEnded = true;
}

/**
 * Whether a page would open with no server.
 * @param {string} path
 */
export async function isKept(path) {
  return Boolean(await window.caches?.match(path, { ignoreVary: true }).catch(() => null));
}

function awaitQuiet() {
  clearTimeout(timer);
  timer = setTimeout(() => (isInRoom() && !gameHasEnded ? awaitQuiet() : completeCopy()), QUIET_MS);
}

function isInRoom() {
  return location.pathname.startsWith('/r/');
}

async function completeCopy() {
  const { waiting, active } = await navigator.serviceWorker.ready;
  // A message would wake the old worker as it is being stopped, and Chromium would then put off the new one.
  (waiting ?? active)?.postMessage(location.pathname);
}
