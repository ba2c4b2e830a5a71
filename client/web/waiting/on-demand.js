// Only someone who has played before can have games that wait, so nobody else downloads the watch on them.
import { load } from '../ui/storage.js';

/** Whether the key had been used when this page opened. */
export const IS_RETURNING = load('keyInUse', false);

/** The start page's home and `/me` ask for the player's games themselves, and a projector is no one's own screen. */
export function watchIfReturning() {
  const isExempt = /^\/(me\/?)?$|^\/tv|projector/.test(location.pathname + location.search);
  // Offline, a page does without.
  if (IS_RETURNING && !isExempt) import('./watch.js').then(({ watchWaiting }) => watchWaiting(), () => {});
}
