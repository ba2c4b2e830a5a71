// The secret that makes this browser a player. No page that another site can frame may import this.
import { isKeyInUse, newToken, noteKeyInUse } from '../online/memory.js';
import { NOTHING_TO_DO, ask } from '../ui/api.js';
import { reportLimit } from '../ui/notices.js';
import { forgetAll, load, save } from '../ui/storage.js';
/** @import { Answer } from '../ui/api.js' */

/** A private link takes its secret out of the address, and a reload needs it back. */
const { hash } = location;
/** @type {Promise<Answer<unknown>>} */
let matching = Promise.resolve(NOTHING_TO_DO);
/** The key that this page has put in the cookie, or empty if it has only looked there. @type {string | undefined} */
let inCookie;

matchCookie();
addEventListener('keyinuse', matchCookie);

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

/**
 * @param {string} key One that is to be this browser's from now on, and its cookie's.
 * @returns {boolean} Whether it will outlive this page.
 */
export function takeKey(key) {
  save('key', key);
  noteKeyInUse();
  return save('keyIsKept', true);
}

/**
 * Renews the copy of the key in the server's cookie or, if storage has been cleared, takes it back
 * from there. No page waits for this. It fails if the cookie may still have another player to offer.
 */
export function matchCookie() {
  return (matching = matching.then(async () => {
    if (inCookie === undefined && !load('keyIsKept', false)) {
      /** @type {Answer<{ key: string } | null>} */
      const answer = await ask('/key', { method: 'POST' });
      reportLimit(answer);
      if (!answer.ok) return answer.code === 'bad_origin' ? NOTHING_TO_DO : answer;
      const [key, kept] = [load('key', ''), answer.body?.key];
      if (kept && kept !== key) {
        // A game may have begun under a new key before the answer came.
        const merged = key ? await ask('/api/me/merge', { method: 'POST', key: kept, json: { key } }) : NOTHING_TO_DO;
        if (!merged.ok) return merged;
        if (takeKey(kept)) {
          history.replaceState(history.state, '', hash || location.href);
          location.reload();
        }
      }
      inCookie = '';
    }
    if (isKeyInUse() && inCookie !== playerKey()) {
      inCookie = playerKey();
      save('keyIsKept', true);
      reportLimit(await ask('/key', { method: 'PUT', key: inCookie }));
    }
    return NOTHING_TO_DO;
  }));
}

/**
 * The server answers in order, so what is sent next need not wait for this.
 * @param {import('../online/connection.js').Connection} connection
 */
export async function sayHello(connection) {
  reportLimit((await connection.request({ type: 'hello', key: playerKey() })).refusal);
}
