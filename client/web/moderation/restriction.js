// Whether the operator has restricted this player, as last heard. Only those who are download the rest.
import { load, save } from '../ui/storage.js';

export function isRestricted() {
  return Date.parse(load('restrictedUntil', '')) > Date.now();
}

/** @param {{ restricted?: import('../wire.js').Restricted | null }} answer A welcome, or an overview. */
export function noteRestriction({ restricted }) {
  const until = restricted?.until ?? '';
  if (until === load('restrictedUntil', '')) return;
  save('restrictedUntil', until);
  dispatchEvent(new Event('restriction'));
  // If it fails to load, the next answer tries again.
  if (restricted) import('./restricted.js').then(({ tell }) => tell(restricted), () => save('restrictedUntil', ''));
}
