// A player keeps their games and events, whatever becomes of a browser's storage or of a link.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame } from './support/bot.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { eventOnce, makeEvent } from './support/events.js';
import { RED_WINS, button, clickColumn, expectBoard, expectHeadings, expectStatus, expectText } from './support/page.js';
import { keyOf, openPrivateLink, overviewOf, playedGames, takePrivateLink } from './support/players.js';
import { againstBot, host, playBot, rows } from './support/rooms.js';
import { startServer } from './support/server.js';

const expectCookie = (page, key) => eventually(async () => assert.deepEqual((await page.context().cookies()).map(({ value }) => value), key ? [key] : []));
const expectCount = (locator, count) => eventually(async () => assert.equal(await locator.count(), count));

/** As Safari does after a week with no visit. No page of the site is open then. */
async function clearStorage(page, server) {
  await page.goto(`${server.url}/healthz`);
  await page.evaluate(() => [localStorage, sessionStorage].forEach((area) => area.clear()));
}

test('a browser whose storage is cleared gets its games back, until they are erased', async (t) => {
  const server = await startServer(t);
  const newcomer = await visit(t, null);
  const watched = await botGame(t, server, '44');
  await newcomer.goto(`${server.url}/r/${watched.room}`);
  await expectText(newcomer, '1 watching');
  await expectCookie(newcomer, null);

  const { page, bot } = await againstBot(t, { server });
  const key = await keyOf(page);
  await expectCookie(page, key);
  const [{ httpOnly, sameSite, path }] = await page.context().cookies();
  assert.deepEqual({ httpOnly, sameSite, path }, { httpOnly: true, sameSite: 'Strict', path: '/key' });

  await clearStorage(page, server);
  const asked = [];
  page.on('request', (request) => asked.push(new URL(request.url()).pathname));
  await page.goto(`${server.url}/embed/${bot.room}`);
  await expectBoard(page, '');
  assert.ok(!asked.includes('/key'));
  await page.goto(`${server.url}/r/${bot.room}`);
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, RED_WINS);

  // A game that is begun while the cookie cannot be asked for joins the others later.
  await clearStorage(page, server);
  await page.route('**/key', (route) => route.abort());
  await page.goto(server.url);
  await host(page, 'Ada');
  await page.unrouteAll();
  await page.goto(server.url);
  await expectCount(rows(page, 'Your games'), 2);
  assert.equal(await keyOf(page), key);

  await page.goto(`${server.url}/me`);
  await button(page, 'Erase me').click();
  await button(page, 'Yes, erase everything').click();
  await expectHeadings(page, ['You have been erased']);
  await expectCookie(page, null);
});

test('a key from before the cookie gets one, which a page on another port cannot use', async (t) => {
  const [server, neighbour] = [await startServer(t), await startServer(t)];
  const key = 'k'.repeat(22);
  await playedGames(t, server, key, { count: 1, opponent: 'Bo' });
  const page = await visit(t, `${server.url}/healthz`);
  await page.evaluate((key) => Object.assign(localStorage, { 'connect4.key': `"${key}"`, 'connect4.keyInUse': 'true' }), key);
  await page.goto(server.url);
  await expectCookie(page, key);

  await page.goto(`${neighbour.url}/healthz`);
  const attempt = (url, method) => page.evaluate(([url, method]) => fetch(url, { method, credentials: 'include' }).then((answer) => answer.text(), () => 'refused'), [url, method]);
  assert.deepEqual([await attempt(`${server.url}/key`, 'POST'), await attempt(`${server.url}/key`, 'DELETE'), await attempt('/key', 'POST')], ['refused', 'refused', '']);
  await expectCookie(page, key);
});

test('three devices stay one player, until one of them replaces the link', async (t) => {
  const { server, page: phone, bot } = await againstBot(t);
  const [laptop, third] = [await visit(t, null), 't'.repeat(22)];
  await playedGames(t, server, third, { count: 1, opponent: 'Cy' });
  const saved = `${server.url}/me#key=${await keyOf(phone)}`;
  await takePrivateLink(laptop, saved);
  await takePrivateLink(laptop, `${server.url}/me#key=${third}`);
  await expectCookie(laptop, third);
  const tab = await phone.context().newPage();
  await tab.goto(server.url);
  await expectCount(rows(tab, 'Your games'), 2);
  await tab.close();

  await button(laptop, 'Replace the private link').click();
  await button(laptop, 'Yes, replace it').click();
  await expectText(laptop, 'The old link has stopped working');
  await expectCookie(laptop, await keyOf(laptop));
  await expectText(phone, '1 watching');
  assert.equal((await overviewOf(server, third)).record.won, 0);
  await phone.goto(saved.replace(/#.*/, `#key=${third}`));
  await phone.getByRole('dialog').getByText('This link has been replaced').waitFor();
  await expectText(phone, 'Your private link was replaced on another device');

  await takePrivateLink(phone, await openPrivateLink(laptop));
  for (const old of [third, saved.split('=')[1]]) assert.deepEqual((await overviewOf(server, old)).rooms, []);
  await rows(phone, 'Open games').click();
  await expectStatus(phone, /Your turn/);
  await clickColumn(phone, 4);
  await bot.until((state) => state.moves === '4');
});

test('a replacement whose answer is lost is finished later, and a device that it left out says so', async (t) => {
  const [server, old] = [await startServer(t), 'k'.repeat(22)];
  await playedGames(t, server, old, { count: 1, opponent: 'Bo' });
  const [laptop, phone] = [await visit(t, null), await visit(t, null, PHONE)];
  for (const page of [laptop, phone]) await takePrivateLink(page, `${server.url}/me#key=${old}`);
  await laptop.goto(`${server.url}/organise`);
  await laptop.getByLabel('Event name').fill('Club night');
  await button(laptop, 'Create the event').click();
  await button(laptop, 'Start the event').waitFor();
  const event = laptop.url();

  await laptop.goto(`${server.url}/me`);
  await laptop.route('**/api/me/key', async (route) => {
    const request = route.request();
    if (request.method() !== 'POST') return route.continue();
    await fetch(`${server.loopbackUrl}/api/me/key`, { method: 'POST', headers: { authorization: `Bearer ${old}` }, body: request.postData() });
    await route.abort();
  });
  await button(laptop, 'Replace the private link').click();
  await button(laptop, 'Yes, replace it').click();
  await laptop.getByRole('dialog').getByText('The server cannot be reached').waitFor();
  await laptop.unrouteAll();
  const [cookie] = await laptop.context().cookies();
  assert.equal((await overviewOf(server, cookie.value)).record.won, 1);

  await button(phone, 'Erase me').click();
  await button(phone, 'Yes, erase everything').click();
  await expectHeadings(phone, ['Only this device has been erased']);

  await laptop.goto(event, { waitUntil: 'commit' });
  // The page reloads with its new key, and drops the event's token, which has ended.
  await laptop.waitForFunction(() => performance.getEntriesByType('navigation')[0].type === 'reload' && !localStorage['connect4.events'].includes('organiser'));
  await eventually(async () => assert.equal((await overviewOf(server, await keyOf(laptop))).record.won, 1));
  await expectCookie(laptop, await keyOf(laptop));
  await button(laptop, 'Start the event').click();
  await button(laptop, 'Yes, start it').press('Enter');
  await eventOnce(server, event.split('/').pop(), (view) => view.status === 'running');
});

test("an organiser's events follow their key, and Erase me names and ends them", async (t) => {
  const server = await startServer(t);
  const earlier = await makeEvent(server, { name: '<b>Old</b> cup' });
  const [laptop, phone] = [await visit(t, `${server.url}/healthz`), await visit(t, null, PHONE)];
  // An event that was made with no key is known only by its token.
  await laptop.evaluate((known) => (localStorage['connect4.events'] = JSON.stringify([known])), { event: earlier.code, organiser: earlier.token });
  await laptop.goto(`${server.url}/organise`);
  await laptop.getByLabel('Event name').fill('Club night');
  await button(laptop, 'Create the event').click();
  await button(laptop, 'Start the event').waitFor();
  const [url, key] = [laptop.url(), await keyOf(laptop)];
  await eventually(async () => assert.equal((await overviewOf(server, key)).organised.length, 2));
  await expectCookie(laptop, key);

  await clearStorage(laptop, server);
  await laptop.goto(`${server.url}/organise`);
  await expectCount(rows(laptop, 'Your events'), 2);
  await laptop.goto(url);
  await button(laptop, 'Private link').click();
  await takePrivateLink(phone, await laptop.getByRole('textbox', { name: 'Private link' }).inputValue());
  await button(phone, 'Start the event').click();
  await button(phone, 'Yes, start it').press('Enter');
  const code = url.split('/').pop();
  await eventOnce(server, code, (view) => view.status === 'running');

  await phone.goto(`${server.url}/me`);
  await expectCount(rows(phone, 'Your events'), 2);
  await button(phone, 'Erase me').click();
  const named = phone.getByRole('dialog').getByRole('listitem');
  await eventually(async () => assert.deepEqual((await named.allTextContents()).sort(), ['<b>Old</b> cup will be deleted.', 'Club night will end.']));
  await button(phone, 'Yes, erase everything').click();
  await expectHeadings(phone, ['You have been erased']);
  await eventOnce(server, code, (view) => view.status === 'over');
  assert.equal((await fetch(`${server.loopbackUrl}/api/events/${earlier.code}`)).status, 404);
});
