// Web Push, from the server through a service of our own to the service worker and the game.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { enter, makeEvent } from './support/events.js';
import { button, clickColumn, expectAbsent, expectBoard, expectStatus, expectText } from './support/page.js';
import { giveKey, keyOf, pastOpponent, slowGame, takePrivateLink } from './support/players.js';
import { setHidden, startPushService, visitAsDevice } from './support/push.js';
import { host, roomOf } from './support/rooms.js';
import { NARROW, picture } from './support/rough.js';
import { startServer } from './support/server.js';

const KEY = 'k'.repeat(22);

async function stage(t, options) {
  const service = await startPushService(t);
  const server = await startServer(t, { args: ['--limit-exempt', 'none', ...service.args] });
  const asPlayer = (key, path, init) => fetch(`${server.loopbackUrl}/api/me/${path}`, { ...init, headers: { authorization: `Bearer ${key}` } });
  const devicesOf = async (key) => (await (await asPlayer(key, 'push')).json()).devices;
  return { service, server, site: server.loopbackUrl, asPlayer, devicesOf, ...(await visitAsDevice(t, server, service, options)) };
}

async function turnOn(page) {
  await button(page, 'Turn on notices').press('Enter');
  await expectText(page, 'Notices are on');
}

test('a notice goes from the server to a notification and its game, and is withdrawn once it has been dealt with', async (t) => {
  const { service, server, site, asPlayer, page, deliver, expectShown, tap, inWorker } = await stage(t, NARROW);
  const pass = async () => deliver((await service.next()).text);
  await page.clock.install();
  await page.goto(site);
  await page.getByLabel('Clock').selectOption('3 days a move');
  await host(page, 'Ada');
  const room = roomOf(page);
  assert.equal(await button(page, 'Turn on notices').count(), 0);
  await page.clock.fastForward(15_000);
  await expectText(page, 'Get a notice if someone joins');
  await picture(page, 'notices on offer');
  await turnOn(page);
  await inWorker(() => void (navigator.setAppBadge = async (count) => void (self.badge = count)));

  await setHidden(page, true);
  await eventually(async () => assert.equal((await (await fetch(`${site}/api/rooms/${room}`)).json()).players[0].connected, false));
  const bo = await connectBot(t, server, { type: 'join', room, name: '<b>Bo</b>' });
  await pass();
  await expectShown(/^Your game has started: <b>Bo<\/b> has joined. It is your turn.$/);
  await eventually(async () => assert.equal(await inWorker(() => self.badge), 1));
  assert.equal(await tap(room), 'a tab');
  await setHidden(page, false);
  await expectStatus(page, /Your turn/);
  await clickColumn(page, 4);
  await bo.until((state) => state.moves === '4');

  await page.goto(`${site}/local`);
  await bo.until((state) => !state.players[0].connected);
  bo.send('move', { column: 4 });
  await pass();
  await expectShown(/^Your turn: Against <b>Bo<\/b>. Move by /);
  await eventually(async () => assert.match(await page.title(), /^\(1\) /));
  await page.goto(site + (await tap(room)));
  await expectBoard(page, '44');

  // A notice that was slow on its way stands for as long as its move does.
  await deliver(JSON.stringify({ kind: 'deadline', room, name: 'Bo', to_move: true, in_ms: 60_000 }));
  await expectShown(/^Your time is running out/);
  await clickColumn(page, 5);
  await expectShown();

  await page.goto(`${site}/local`);
  const key = await keyOf(page);
  const challenge = await (await pastOpponent(t, server, key, 'Cy')).challenge();
  await pass();
  await expectShown(/^A challenge: Cy challenges you.$/);
  await page.goto('about:blank');
  await asPlayer(key, `challenges/${challenge.room}`, { method: 'DELETE' });
  bo.send('draw');
  await pass();
  await expectShown(/^You have an offer: <b>Bo<\/b> offers a draw.$/);
  await deliver('from a later release');
  await expectShown(/^Connect Four: /, /^You have an offer/);
});

test('no notice is forgotten while a tab lists them, and a tab that keeps its turn holds none back for good', async (t) => {
  const { site, page, deliver, expectShown, inWorker } = await stage(t);
  await page.goto(`${site}/knight`);
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.goto(`${site}/healthz`);
  await page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    const list = () => navigator.locks.request('notifications', () => registration.getNotifications()).then(list);
    list();
  });
  const tell = (event) => deliver(JSON.stringify({ kind: 'event', event, title: 'Club night' }));
  const events = Array.from({ length: 10 }, (_, index) => `event-${index}`);
  for (const event of events) await tell(event);
  await expectShown(...events.map(() => /^Your event is on/));

  await page.evaluate(() => new Promise((resolve) => void navigator.locks.request('notifications', () => new Promise(() => resolve()))));
  await inWorker(() => void (self.registration.showNotification = async (title) => void (self.title = title)));
  await tell('one more');
  await eventually(async () => assert.equal(await inWorker(() => self.title), 'Your event is on'));
});

test('an entrant is offered notices, and is called when the event starts', async (t) => {
  const { service, server, site, page, deliver, expectShown, tap } = await stage(t);
  const event = await makeEvent(server);
  await enter(page, `${site}/e/${event.code}`, 'Ada');
  await turnOn(page);
  await page.goto(`${site}/knight`);
  await event.until((view) => view.standings[0].absent);
  await event.start();
  await deliver((await service.next()).text);
  await expectShown(/^Your event is on: Club night/);
  assert.equal(await tap(`/e/${event.code}`), `/e/${event.code}`);
});

test('a device keeps its notices through changes of keys, and stays off once it has been turned off', async (t) => {
  const { service, server, site, asPlayer, devicesOf, page, inWorker } = await stage(t, NARROW);
  const listed = page.getByRole('list', { name: 'Devices with notices' }).getByRole('listitem');
  const subscription = () => page.evaluate(() => JSON.parse(localStorage.subscription ?? 'null'));
  async function expectOnly(what) {
    return eventually(async () => {
      const devices = await devicesOf(await keyOf(page));
      assert.deepEqual(devices.map(({ label }) => label), ['Chrome on Linux']);
      assert.notEqual(devices[0].id, what?.id);
      return devices[0];
    });
  }
  await page.goto(`${site}/me`);
  await turnOn(page);
  await slowGame(t, server, KEY, 'Bo', '', {});
  await asPlayer(KEY, 'push', { method: 'PUT', body: JSON.stringify({ endpoint: `${service.origin}/phone`, keys: service.keys, label: 'W'.repeat(60) }) });
  await takePrivateLink(page, `${site}/me#key=${KEY}`);
  await eventually(async () => assert.equal(await listed.count(), 2));
  await listed.last().scrollIntoViewIfNeeded();
  await picture(page, 'devices');
  await listed.filter({ hasNotText: 'This device' }).getByRole('button').press('Enter');
  await expectOnly();

  await button(page, 'Replace the private link').press('Enter');
  await button(page, 'Yes, replace it').press('Enter');
  await expectText(page, 'The old link has stopped working');
  assert.notEqual(await keyOf(page), KEY);
  const first = await expectOnly();

  await page.route('**/api/server', async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), push_key: 'another' } }));
  await page.reload();
  const second = await expectOnly(first);
  assert.equal((await subscription()).serverKey, 'another');

  const renew = async (from, to) =>
    inWorker(
      ({ from, json }) => new Promise((waitUntil) => self.dispatchEvent(Object.assign(new Event('pushsubscriptionchange'), { oldSubscription: from, newSubscription: { ...json, toJSON: () => json }, waitUntil }))),
      { from, json: { endpoint: `${service.origin}/${to}`, keys: service.keys } },
    );
  await renew(await subscription(), 'renewed');
  const third = await expectOnly(second);
  await asPlayer(await keyOf(page), `push/${third.id}`, { method: 'DELETE' });
  await renew({ endpoint: `${service.origin}/renewed` }, 'unwanted');
  await page.reload();
  await button(page, 'Turn on notices').waitFor();
  await eventually(async () => assert.equal(await subscription(), null));
  assert.deepEqual(await devicesOf(await keyOf(page)), []);

  await turnOn(page);
  await button(page, 'Erase me').press('Enter');
  await button(page, 'Yes, erase everything').press('Enter');
  await expectText(page, 'You have been erased');
  await eventually(async () => assert.equal(await subscription(), null));
});

test('the offer is not repeated after a no, and each obstacle has its sentence', async (t) => {
  const server = await startServer(t);
  const bo = await slowGame(t, server, KEY, 'Bo', '4', { days: 3 });
  const page = await visit(t, null, { wholeBrowser: true });
  await giveKey(page, KEY);
  await page.goto(`${server.loopbackUrl}/r/${bo.room}`);
  await page.getByRole('timer').first().waitFor();
  assert.equal(await button(page, 'No thanks').count(), 0);
  await clickColumn(page, 4);
  await button(page, 'No thanks').press('Enter');
  await expectAbsent(button(page, 'No thanks'));
  bo.follow('44556');
  await page.reload();
  await page.getByRole('timer').first().waitFor();
  await expectBoard(page, '445');
  await clickColumn(page, 5);
  await expectBoard(page, '44556');
  assert.equal(await button(page, 'No thanks').count(), 0);

  for (const [sentence, change] of [
    ['blocked for this site', () => Object.defineProperty(Notification, 'permission', { value: 'denied' })],
    ['cannot receive notices', () => delete window.PushManager],
    ['Add to Home Screen', () => Object.defineProperty(navigator, 'userAgent', { value: 'Mozilla/5.0 (iPhone) AppleWebKit' })],
  ]) {
    await page.addInitScript(change);
    await page.goto(`${server.loopbackUrl}/me`);
    await expectText(page, sentence);
  }
  await page.goto(`${(await startServer(t, { args: ['--push-origins', 'none'] })).url}/me`);
  await expectText(page, 'This server sends no notices');
});
