// A push service on loopback, and browsers that subscribe to it.
import assert from 'node:assert/strict';
import { createDecipheriv, createECDH, hkdfSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { eventually, visit } from './browser.js';

/** It holds the keys of all its devices, so it can read what it is sent. */
export async function startPushService(t) {
  const [pair, auth] = [createECDH('prime256v1'), randomBytes(16)];
  const keys = { p256dh: pair.generateKeys('base64url'), auth: auth.toString('base64url') };
  const received = [];
  const listener = createServer(async (request, response) => {
    received.push({ path: request.url, text: decrypt(await buffer(request), pair, auth) });
    response.writeHead(201).end();
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.after(() => listener.close().closeAllConnections());
  const origin = `http://127.0.0.1:${listener.address().port}`;
  return { origin, keys, args: ['--push-origins', origin], next: () => eventually(() => received.shift() ?? assert.fail('no notice has come')) };
}

/** RFC 8291, for a message of one record. */
function decrypt(body, pair, auth) {
  const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
  const derive = (secret, salt, info, length) => Buffer.from(hkdfSync('sha256', secret, salt, info, length));
  const secret = derive(pair.computeSecret(sender), auth, Buffer.concat([Buffer.from('WebPush: info\0'), pair.getPublicKey(), sender]), 32);
  const cipher = createDecipheriv('aes-128-gcm', derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16), derive(secret, salt, 'Content-Encoding: nonce\0', 12));
  cipher.setAuthTag(sealed.subarray(-16));
  const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
  return padded.subarray(0, padded.lastIndexOf(2)).toString();
}

/** Runs in the page. A browser can subscribe only at its maker's service, so this stands in for that one step. */
function subscribeAt({ origin, keys }) {
  if (!window.PushManager) return;
  function current() {
    const { endpoint, serverKey } = JSON.parse(localStorage.subscription ?? '{}');
    return endpoint ? { endpoint, serverKey, toJSON: () => ({ endpoint, keys }), unsubscribe: async () => delete localStorage.subscription } : null;
  }
  PushManager.prototype.getSubscription = async () => current();
  PushManager.prototype.subscribe = async ({ applicationServerKey: serverKey }) => {
    localStorage.subscription ??= JSON.stringify({ endpoint: `${origin}/${crypto.randomUUID()}`, serverKey });
    if (current().serverKey !== serverKey) throw new DOMException('It has another key.', 'InvalidStateError');
    return current();
  };
}

/** A browser that allows notifications. `deliver` hands a message to its real service worker. */
export async function visitAsDevice(t, server, { origin, keys }, options) {
  const page = await visit(t, null, { wholeBrowser: true, permissions: ['notifications'], ...options });
  const context = page.context();
  await context.addInitScript(subscribeAt, { origin, keys });
  const devTools = await context.newCDPSession(page);
  let registrationId;
  devTools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => (registrationId ??= registrations[0]?.registrationId));
  await devTools.send('ServiceWorker.enable');
  const inWorker = (action, argument) => context.serviceWorkers()[0].evaluate(action, argument);
  const shown = () => inWorker(async () => (await navigator.locks.request('notifications', () => self.registration.getNotifications())).map(({ title, body }) => `${title}: ${body.replace(/[\u2068\u2069]/g, '')}`).sort());
  return {
    page,
    inWorker,
    deliver: (data) => devTools.send('ServiceWorker.deliverPushMessage', { origin: server.loopbackUrl, registrationId, data }),
    expectShown: (...patterns) =>
      eventually(async () => {
        const texts = await shown();
        assert.equal(texts.length, patterns.length, texts.join('\n'));
        patterns.forEach((pattern, index) => assert.match(texts[index], pattern));
      }),
    tap: (tag) => inWorker(tap, tag),
  };
}

/** Runs in the worker. Only a person's tap may focus or open a window, so this gives what the worker asked for. */
async function tap(tag) {
  const [notification] = await self.registration.getNotifications({ tag });
  return new Promise((resolve) => {
    self.clients.openWindow = async (path) => resolve(path);
    self.WindowClient.prototype.focus = async () => resolve('a tab');
    self.dispatchEvent(Object.assign(new self.NotificationEvent('notificationclick', { notification }), { waitUntil() {} }));
  });
}

/** Playwright keeps every page in view. */
export function setHidden(page, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
}
