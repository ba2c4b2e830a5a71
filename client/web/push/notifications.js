// The notifications that the service worker has shown.

/**
 * What the worker keeps with each. One that `isDue` stands until its game no longer waits, and any other until it has been seen.
 * @typedef {{ path: string, isDue: boolean, at: number }} Shown
 */

// After a tap, the worker asks where each start page is now: one may have turned into a room.
navigator.serviceWorker?.addEventListener('message', ({ ports }) => ports[0]?.postMessage(location.pathname + location.search));

/** @param {(shown: Shown) => boolean} isStale */
export async function withdrawNotifications(isStale) {
  if (window.Notification?.permission !== 'granted') return;
  try {
    const registration = await navigator.serviceWorker.getRegistration();
    // The worker's `inTurn` says why there is a lock.
    const shown = await navigator.locks.request('notifications', () => registration?.getNotifications());
    for (const notification of shown ?? []) if (isStale(notification.data)) notification.close();
  } catch {
    // A browser that cannot list them has shown none.
  }
}
