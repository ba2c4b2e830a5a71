// A phone that locks between games would miss the next, and a projector or a wall of games would go dark.

let isWanted = false;
/** @type {Promise<WakeLockSentinel | null> | null} */
let held = null;

// A browser lets go of the lock whenever the page is hidden.
document.addEventListener('visibilitychange', renew);

/**
 * Keeps the screen on, where the browser allows it: on a secure origin, and with enough battery.
 * @param {boolean} wanted
 */
export function keepAwake(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  renew();
}

function renew() {
  held?.then((lock) => lock?.release());
  held = isWanted && !document.hidden && 'wakeLock' in navigator ? navigator.wakeLock.request('screen').catch(() => null) : null;
}
