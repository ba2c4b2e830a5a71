// An erased name leaves every page that is open. A page that shows names adds itself here.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { crowd, enter, enterBot, makeEvent } from './support/events.js';
import { button, expectAbsent, expectStatus, expectText } from './support/page.js';
import { keyOf } from './support/players.js';
import { againstBot, host, playBot, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

const KEY = 'k'.repeat(22);
const RARE = /Zebedee/;
const MINUTE_MS = 60_000;

async function erase(server, key = KEY) {
  const answer = await fetch(`${server.loopbackUrl}/api/me`, { method: 'DELETE', headers: { authorization: `Bearer ${key}` } });
  assert.equal(answer.status, 204);
}

/** All that a page holds, seen or not. The tags for link previews are only for whoever fetches it. */
function contentOf(page) {
  return page.evaluate(() => [document.title, document.body.innerHTML, JSON.stringify([localStorage, sessionStorage])].join());
}

/** Opens each path in another tab of the same browser. */
function openTabs(page, server, paths) {
  return Promise.all(
    paths.map(async (path) => {
      const tab = await page.context().newPage();
      await tab.goto(server.url + path);
      return tab;
    }),
  );
}

async function expectEach(pages, check) {
  for (const page of pages) await eventually(async () => check(await contentOf(page), RARE, page.url()));
}

test("a name leaves the opponent's room and lists, and the pages of those who watch", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  await page.clock.install();
  await page.goto(server.url);
  await page.getByLabel('List it with the public games').check();
  await host(page, 'Ada');
  const room = roomOf(page);
  const bot = await connectBot(t, server, { hello: { key: KEY }, type: 'join', room, name: 'Zebedee' });
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '44');
  bot.send('resign');
  await expectStatus(page, /You won/);
  bot.send('chat', { text: 'Zebedee says so' });
  await expectText(page, 'Zebedee says so');
  // The server no longer has that line after these, and the page still does.
  const ada = await connectBot(t, server, { hello: { key: await keyOf(page) }, type: 'join', room });
  for (let line = 1; line <= 50; line++) ada.send('chat', { text: `line ${line}` });
  await expectText(page, 'line 50');
  bot.send('restart');
  await button(page, 'Accept').waitFor();

  const tabs = await openTabs(page, server, ['/', '/me', `/r/${room}?watch`, `/tv?rooms=${room}`, `/embed/${room}`, `/r/${room}/1`, `/embed/${room}/1`]);
  await expectEach([page, ...tabs], assert.match);
  await erase(server);
  await expectEach([page, ...tabs.slice(0, -2)], assert.doesNotMatch);
  await expectAbsent(button(page, 'Accept'));
  assert.equal(await page.getByRole('log').locator('p').count(), 50);
  await page.clock.fastForward(MINUTE_MS);
  await expectEach(tabs.slice(-2), assert.doesNotMatch);
});

test("a name leaves a finished event's standings, cross table, games and filter", async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server, { format: 'round_robin', rest_s: 0 });
  const page = await visit(t, null);
  await enter(page, `${server.url}/e/${event.code}`, 'Ada');
  const bot = await connectBot(t, server, { hello: { key: KEY }, type: 'enter', event: event.code, name: 'Zebedee' });
  await event.start();
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '44');
  bot.onState = ({ result }) => result || bot.send('resign');
  bot.send('resign');
  await event.until((view) => view.status === 'over');
  const pages = [page, ...(await openTabs(page, server, [`/e/${event.code}?projector`]))];
  await page.getByRole('table', { name: 'Cross table' }).waitFor();
  await expectEach(pages, assert.match);
  await erase(server);
  await expectEach(pages, assert.doesNotMatch);
  assert.deepEqual(await page.getByLabel('Games of').locator('option').allTextContents(), ['Everyone', 'Ada', 'Erased entrant']);
});

test('a name leaves the games of a large event, although its socket brings only the top', async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server);
  await crowd(t, server, event.code, 100, 'Ann');
  await enterBot(t, server, event.code, 'Bo');
  const bot = await connectBot(t, server, { hello: { key: KEY }, type: 'enter', event: event.code, name: 'Zebedee' });
  await event.start();
  await bot.until((state) => state.status === 'playing');
  await event.end();
  bot.send('resign');
  await event.until((view) => view.status === 'over');
  const page = await visit(t, null);
  await page.clock.install();
  await page.goto(`${server.url}/e/${event.code}`);
  await expectEach([page], assert.match);
  await erase(server);
  await page.clock.fastForward(5000);
  await expectEach([page], assert.doesNotMatch);
});

test("an erased player's other device loses its seat and its entry, and Back does not regain them", async (t) => {
  const { server, page } = await againstBot(t);
  const event = await makeEvent(server);
  const [hall] = await openTabs(page, server, [`/e/${event.code}`]);
  await enter(hall, null, 'Ada');
  await erase(server, await keyOf(page));
  await expectText(hall, 'You are no longer in this event');
  await button(hall, 'Enter the event').waitFor();
  for (const arrive of [() => {}, () => page.goto(`${server.url}/me`).then(() => page.goBack())]) {
    await arrive();
    await page.getByPlaceholder('To other spectators').waitFor();
    await expectStatus(page, /Bo.* won by resignation/);
    await expectAbsent(button(page, 'Change name'));
  }
});
