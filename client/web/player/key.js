// The secret that makes this browser a player. No page that another site can frame may import this.
import { knownEvents, noteEvent } from '../event/memory.js';
import { noteRestriction } from '../moderation/restriction.js';
import { isKeyInUse, newToken, noteKeyInUse } from '../online/memory.js';
import { NOTHING_TO_DO, ask, askUntilDone } from '../ui/api.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { reportLimit } from '../ui/notices.js';
import { forgetAll, load, save } from '../ui/storage.js';
/** @import { Answer } from '../ui/api.js' */

/** A private link takes its secret out of the address, and a reload needs it back. */
const { hash } = location;
/** @type {Promise<Answer<unknown>>} */
let securing = Promise.resolve(NOTHING_TO_DO);
/** The key that this page has put in the cookie, or empty if it has only looked there. @type {string | undefined} */
let inCookie;
/** The connection on which this page has said hello. @type {object | undefined} */
let greeted;

secureKey();
addEventListener('keyinuse', () => secureKey());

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
  if (!load('key', '')) {
    save('key', newToken());
    save('keyIsNew', true);
  }
  return load('key', '');
}

/**
 * @param {string} key One that is to be this browser's from now on, and its cookie's.
 * @returns {boolean} Whether it will outlive this page.
 */
export function takeKey(key) {
  save('key', key);
  noteKeyInUse();
  return save('keyIsNew', false);
}

/**
 * Takes the key back from the server's cookie if storage has been cleared, leaves one that has been
 * replaced, and renews the cookie. No page waits for this. It is done once for each key, unless `afresh`.
 */
export function secureKey({ afresh = false } = {}) {
  return (securing = securing.then(async () => {
    let answer = inCookie === undefined && (!load('key', '') || load('keyIsNew', false)) ? await recover() : NOTHING_TO_DO;
    if (answer.ok && isKeyInUse() && (afresh || inCookie !== playerKey())) answer = await renew();
    reportLimit(answer);
    return answer;
  }));
}

/** Ends every key of the player, and gives this browser a new one. */
export async function replaceKey() {
  // The new key is linked, put in the cookie and stored first, so that no lost answer can lose it.
  const key = newToken();
  const linked = await merge(key, playerKey());
  const kept = linked.ok ? await askCookie('PUT', key) : linked;
  if (!kept.ok && kept.code !== 'too_many_keys') return kept;
  save('nextKey', key);
  return secureKey({ afresh: true });
}

/**
 * An origin that is refused has never had the cookie.
 * @param {string} method
 * @param {string} [key]
 * @returns {Promise<Answer<{ key: string } | null>>}
 */
export async function askCookie(method, key) {
  const answer = await ask('/key', { method, key });
  return !answer.ok && answer.code === 'bad_origin' ? NOTHING_TO_DO : answer;
}

/**
 * @param {string} other
 * @param {string} heir
 */
export function merge(other, heir) {
  return askUntilDone('/api/me/merge', { method: 'POST', key: heir, json: { key: other } });
}

async function recover() {
  const answer = await askCookie('POST');
  if (!answer.ok) return answer;
  const [key, kept] = [load('key', ''), answer.body?.key];
  if (kept && kept !== key) {
    // A game may have begun under a new key before the answer came.
    const merged = key ? await merge(key, kept) : NOTHING_TO_DO;
    if (!merged.ok && merged.code !== 'too_many_keys') return merged;
    if (takeKey(kept)) reload();
  }
  inCookie = '';
  return answer;
}

async function renew() {
  const held = playerKey();
  /** @type {Answer<{ replaced: boolean } | null>} */
  const standing = load('keyIsNew', false) ? NOTHING_TO_DO : await ask('/api/me/key', { key: held });
  if (!standing.ok) return standing;
  // Whoever the old link has leaked to would see all that is played here. Another tab may have seen to it.
  if (standing.body?.replaced && held === playerKey() && !load('nextKey', '')) {
    save('nextKey', newToken());
    save('linkWasReplaced', true);
  }
  const taken = await takeNextKey();
  if (!taken.ok) return taken;
  const key = playerKey();
  const kept = await askCookie('PUT', key);
  if (kept.ok) inCookie = key;
  save('keyIsNew', false);
  return kept;
}

async function takeNextKey() {
  const key = load('nextKey', '');
  if (!key) return NOTHING_TO_DO;
  const askAs = (/** @type {string} */ shown) => askUntilDone('/api/me/key', { method: 'POST', key: shown, json: { key } });
  let answer = await askAs(playerKey());
  // An earlier try has come through, and someone has used the old key since.
  if (!answer.ok && answer.code === 'key_in_use') answer = await askAs(key);
  if (!answer.ok) return answer;
  for (const { event } of knownEvents().reverse()) noteEvent(event, { entrant: undefined });
  const lasts = takeKey(key);
  save('nextKey', '');
  if (lasts && greeted) reload();
  return answer;
}

function reload() {
  history.replaceState(history.state, '', hash || location.href);
  location.reload();
}

/**
 * The server answers in order, so what is sent next need not wait for this.
 * @param {import('../online/connection.js').Connection} connection
 */
export async function sayHello(connection) {
  if (greeted !== connection) connection.listen(PAGE_LIFE, { received: (message) => message.type === 'welcome' && noteRestriction(message) });
  greeted = connection;
  reportLimit((await connection.request({ type: 'hello', key: playerKey() })).refusal);
}
