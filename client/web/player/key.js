// The secret that makes this browser a player. No page that another site can frame may import this.
import { newToken, noteKeyInUse } from '../online/memory.js';
import { forgetAll, load, save } from '../ui/storage.js';

// An erasure in another tab must not leave the name, or a seat, in this one.
addEventListener('storage', ({ key, newValue }) => {
  if (key !== 'connect4.key' || newValue !== null) return;
  forgetAll('sessionStorage');
  // This tab may have written since. A new key, though, is a fresh start that must stay.
  if (!load('key', '')) forgetAll('localStorage');
  location.replace('/');
});

/** It is read anew each time, since another tab may have taken another. */
export function playerKey() {
  if (!load('key', '')) save('key', newToken());
  return load('key', '');
}

/** @param {string} key One that has come from another device. */
export function takeKey(key) {
  save('key', key);
  noteKeyInUse();
}

/**
 * The server answers in order, so what is sent next need not wait for this.
 * @param {import('../online/connection.js').Connection} connection
 */
export function sayHello(connection) {
  connection.request({ type: 'hello', key: playerKey() });
}
