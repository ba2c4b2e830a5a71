// This browser's subscription. The server's list decides whether it is on: a page renews a
// subscription that is listed there, and only a click makes one that is not.
import { isKeyInUse, noteKeyInUse } from '../online/memory.js';
import { hearServerRules, serverPushKey } from '../online/server-rules.js';
import { playerKey, secureKey } from '../player/key.js';
import { NOTHING_TO_DO, ask } from '../ui/api.js';
import { PAGE_LIFE, sleep } from '../ui/lifetime.js';
import { load, save } from '../ui/storage.js';
import { withdrawNotifications } from './notifications.js';
import { DENIED, deviceLabel } from './support.js';
/** @import { Answer } from '../ui/api.js' */
/** @import { Devices } from '../wire.js' */

/**
 * `id` is the server's name for this device, while it is on. `replacing` is a digest of the player's key, while this device replaces that.
 * @typedef {{ id?: string, pushKey?: string, replacing?: string }} Kept
 */

const PATIENCE_MS = 20_000;
/** @type {import('../ui/api.js').Failure} */
const NO_SERVICE = { ok: false, missing: false, message: "This browser's push service cannot be reached, or is turned off in its settings." };

const changes = new EventTarget();

/** Nothing while notices are off here. */
export function ownDeviceId() {
  return kept().id;
}

/** Whether the reader has said no, here or to the browser. */
export function wasTurnedDown() {
  return load('noticesTurnedDown', false);
}

export function turnDown() {
  save('noticesTurnedDown', true);
}

/**
 * @param {AbortSignal} signal
 * @param {() => unknown} action
 */
export function onDeviceChange(signal, action) {
  changes.addEventListener('change', action, { signal });
  addEventListener('storage', ({ key }) => key === 'connect4.notices' && action(), { signal });
}

/** @returns {Promise<Answer<Devices>>} */
export async function fetchDevices() {
  return isKeyInUse() ? ask('/api/me/push', { key: playerKey() }) : { ok: true, body: { devices: [] } };
}

/**
 * Call it straight from a click, since a browser asks for permission only then.
 * @returns {Promise<string | null>} Why it has failed, if so.
 */
export async function turnOn() {
  const permission = await Notification.requestPermission();
  save('noticesTurnedDown', permission !== 'granted');
  if (permission !== 'granted') return permission === 'denied' ? DENIED : 'Notices stay off. You can turn them on from your page.';
  noteKeyInUse();
  const answer = await inTurn(subscribe).catch(() => NO_SERVICE);
  return answer.ok ? null : answer.message;
}

/** @param {string} id Of any of the player's devices. */
export async function turnOff(id) {
  const answer = await ask(`/api/me/push/${id}`, { method: 'DELETE', key: playerKey() });
  if (answer.ok && id === ownDeviceId()) {
    turnDown();
    await forgetDevice();
  }
  return answer;
}

/** For when the server no longer sends to this browser. */
export async function forgetDevice() {
  keep({});
  withdrawNotifications(() => true);
  await (await subscription())?.unsubscribe().catch(() => {});
}

/**
 * Brings the browser's subscription and the server's list into line.
 * @returns {Promise<boolean>} Whether notices are known to work here.
 */
export async function reviewDevice() {
  if (!ownDeviceId()) return false;
  await Promise.all([hearServerRules(), secureKey()]);
  return Boolean(serverPushKey()) && inTurn(review);
}

/**
 * Replacing the player's key ends every subscription, and this device then makes its own again. If
 * the answer is lost, the page that finishes the replacement does.
 * @param {() => Promise<Answer<unknown>>} replace
 */
export async function keepNoticesThrough(replace) {
  if (!ownDeviceId()) return replace();
  // One that has been turned off elsewhere must not come back this way.
  const listed = await fetchDevices();
  if (!listed.ok) return listed;
  if (await reviewDevice()) keep({ ...kept(), replacing: await digest(playerKey()) });
  const answer = await replace();
  if (answer.ok) await reviewDevice();
  else if (!load('nextKey', '')) keep({ ...kept(), replacing: undefined });
  return answer;
}

async function review() {
  const [key, current] = [playerKey(), await subscription()];
  const answer = await fetchDevices();
  const { id, pushKey, replacing } = kept();
  if (!id || !answer.ok || key !== playerKey() || load('nextKey', '')) return false;
  const isListed = (/** @type {string | undefined} */ wanted) => answer.body.devices.some((device) => device.id === wanted);
  const currentId = current ? await digest(current.endpoint) : undefined;
  const isAllowed = window.Notification?.permission === 'granted';
  if (isAllowed && isListed(currentId) && pushKey === serverPushKey()) {
    // The service worker may have renewed it.
    if (currentId !== id) keep({ ...kept(), id: currentId });
    return true;
  }
  const hasReplacedKey = replacing && replacing !== (await digest(key));
  if (isAllowed && (isListed(id) || isListed(currentId) || hasReplacedKey)) return (await subscribe()).ok;
  const dropped = isListed(id) ? await ask(`/api/me/push/${id}`, { method: 'DELETE', key }) : NOTHING_TO_DO;
  if (dropped.ok) await forgetDevice();
  return false;
}

/** @returns {Promise<Answer<unknown>>} */
async function subscribe() {
  const [before, pushKey] = [kept(), serverPushKey() ?? ''];
  const made = await Promise.race([subscribeBrowser(pushKey, before.pushKey === pushKey).catch(() => null), sleep(PAGE_LIFE, PATIENCE_MS)]);
  if (!made) return NO_SERVICE;
  const answer = await ask('/api/me/push', { method: 'PUT', key: playerKey(), json: { ...made.toJSON(), label: deviceLabel() } });
  if (!answer.ok) return answer.missing ? { ...answer, message: "This server does not send to this browser's push service." } : answer;
  const id = await digest(made.endpoint);
  keep({ id, pushKey });
  if (before.id && before.id !== id) await ask(`/api/me/push/${before.id}`, { method: 'DELETE', key: playerKey() });
  return answer;
}

/**
 * @param {string} applicationServerKey
 * @param {boolean} isSameKey A subscription is tied to the server's key, and a browser has one at a time.
 */
async function subscribeBrowser(applicationServerKey, isSameKey) {
  // An event's page has not done this.
  await navigator.serviceWorker.register('/service-worker.js');
  const { pushManager } = await navigator.serviceWorker.ready;
  if (!isSameKey) await (await pushManager.getSubscription())?.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}

async function subscription() {
  try {
    return await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
  } catch {
    return null;
  }
}

/**
 * Two tabs that renewed it at once would each end the other's.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
async function inTurn(work) {
  return navigator.locks.request('connect4.notices', work);
}

/**
 * The first half of a SHA-256, by which the server knows an endpoint.
 * @param {string} text
 */
async function digest(text) {
  const bytes = new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text)), 0, 16);
  return [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

function kept() {
  return load('notices', /** @type {Kept} */ ({}));
}

/** @param {Kept} next */
function keep(next) {
  save('notices', next);
  changes.dispatchEvent(new Event('change'));
}
