// A player's games, record, name and erasure, and what an operator's flags do to the pages.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { button, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { keyOf, playedGames, takePrivateLink } from './support/players.js';
import { startRelay } from './support/relay.js';
import { againstBot, expectOwnGames, host, play, roomOf, rows, twoPeople } from './support/rooms.js';
import { startServer } from './support/server.js';

const KEY = 'k'.repeat(22);
const expectTexts = (locator, texts) => eventually(async () => assert.deepEqual(await locator.allTextContents(), texts));
const items = (page, name) => page.getByRole('list', { name }).getByRole('listitem');

async function say(page, text) {
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
}

test('the start page puts games on your turn first, then a rematch offer, and follows them', async (t) => {
  const server = await startServer(t);
  const { other: bo } = await playedGames(t, server, KEY, { count: 1, opponent: 'Bo' });
  const hosts = [];
  for (const name of ['Cy', 'Di']) {
    hosts.push(await connectBot(t, server, { type: 'create', name }));
    await connectBot(t, server, { hello: { key: KEY }, type: 'join', room: hosts.at(-1).room, name: 'Ada' });
  }
  const page = await visit(t, null);
  await takePrivateLink(page, `${server.url}/me#key=${KEY}`);
  await page.goto(server.url);
  await eventually(async () => assert.equal(await rows(page, 'Your games').count(), 3));
  hosts[0].send('move', { column: 4 });
  bo.send('restart');
  await expectOwnGames(page, [
    'Against CyYour turn · At move 2Resume',
    'Against BoA rematch is offered to youOpen',
    'Against DiAt move 1Resume',
    'Against BoWonReplay',
  ]);
  await rows(page, 'Your games').nth(1).click();
  await button(page, 'Accept').click();
  await bo.until((state) => state.game === 2);
});

test('the own page has every game by pages, the record, replays, analyses and a CSV', async (t) => {
  const { server, page, bot } = await againstBot(t);
  await button(page, 'Resign').click();
  await button(page, 'Yes, resign').click();
  await bot.until((state) => state.result);
  const key = await keyOf(page);
  await playedGames(t, server, key, { count: 20, opponent: '=1+1' });
  const { room } = await playedGames(t, server, key, { count: 1, opponent: '<b>Cy</b>' });
  await page.goto(server.url);
  await link(page, 'Your page').click();
  await expectTexts(items(page, 'In all'), ['21 won', '0 tied', '1 lost']);
  const tallies = await items(page, 'Against each opponent').allTextContents();
  assert.deepEqual(tallies.map((text) => text.replace(/\s/g, ' ')), ['=1+1 20 won · 0 tied · 0 lostChallenge', '<b>Cy</b> 1 won · 0 tied · 0 lostChallenge']);

  const results = page.locator('.results p');
  const newest = ['Won against <b>Cy</b>', ...Array(20).fill('Won against =1+1')];
  await expectTexts(results, newest.slice(0, 20));
  await button(page, 'Show older games').click();
  await expectTexts(results, [...newest, 'Lost against Bo']);
  await expectAbsent(button(page, 'Show older games'));
  const stored = await (await fetch(`${server.loopbackUrl}/api/rooms/${room}/games/1`)).json();
  assert.equal(await page.locator('time').first().getAttribute('datetime'), stored.ended_at);
  assert.equal(await link(page, 'Analyse').first().getAttribute('href'), '/analysis?moves=4');

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download CSV').click()]);
  assert.equal(download.suggestedFilename(), 'connect4-games.csv');
  assert.equal(readFileSync(await download.path(), 'utf8').trim().split('\n').length, 23);
  await link(page, 'Replay').first().click();
  await expectBoard(page, '4');
  assert.equal(page.url(), `${server.url}/r/${room}/1`);
});

test("Erase me asks first, then clears the server, the browser and the opponent's pages", async (t) => {
  const server = await startServer(t);
  const { ada, bo } = await twoPeople(t, server);
  await play([ada, bo], '44');
  const lines = bo.getByRole('log').locator('p');
  await say(ada, 'my secret');
  await expectTexts(lines, ['Ada my secret']);
  await say(bo, 'hello');
  await expectTexts(lines, ['Ada my secret', 'Bo hello']);
  const own = await ada.context().newPage();
  await own.goto(`${server.url}/me`);
  await button(own, 'Erase me').click();
  await button(own, 'Keep my games').click();
  await rows(own, 'Open games').waitFor();

  await own.route('**/api/me', (route) => (route.request().method() === 'DELETE' ? route.abort() : route.continue()));
  await button(own, 'Erase me').click();
  await button(own, 'Yes, erase everything').click();
  await own.getByRole('alert').getByText('The server cannot be reached').waitFor();
  assert.ok(await keyOf(own));
  await own.unrouteAll();
  // A 202 is not the end, so the page must ask again.
  let erasures = 0;
  await own.route('**/api/me', (route) => (route.request().method() === 'DELETE' && erasures++ < 2 ? route.fulfill({ status: 202 }) : route.continue()));
  await button(own, 'Yes, erase everything').press('Enter');
  await expectHeadings(own, ['You have been erased']);
  await ada.waitForURL(`${server.url}/`);
  assert.equal(await ada.getByLabel('Your name').inputValue(), '');
  for (const page of [own, ada]) {
    await eventually(async () => assert.deepEqual(await page.evaluate(() => Object.keys({ ...localStorage, ...sessionStorage })), []));
  }

  await expectStatus(bo, /You won by resignation/);
  await expectTexts(lines, ['Bo hello']);
  assert.doesNotMatch(await bo.locator('main').innerHTML(), /Ada|my secret/);
  await bo.reload();
  await expectTexts(lines, ['Bo hello']);
  assert.doesNotMatch(await bo.content(), /Ada|my secret/);
  await bo.goto(server.url);
  await expectOwnGames(bo, ['Against GuestWonReplay']);
  assert.doesNotMatch(await bo.evaluate(() => JSON.stringify(localStorage)), /Ada/);
});

test('lines that were erased while a page had no socket go when it is back', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const page = await visit(t, relay.url);
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { hello: { key: KEY }, type: 'join', room: roomOf(page), name: 'Zebedee' });
  bot.send('chat', { text: 'I live in Timbuktu' });
  await expectTexts(page.getByRole('log').locator('p'), ['Zebedee I live in Timbuktu']);
  relay.swallow();
  await fetch(`${server.loopbackUrl}/api/me`, { method: 'DELETE', headers: { authorization: `Bearer ${KEY}` } });
  await page.evaluate(() => dispatchEvent(new Event('online')));
  await expectStatus(page, /You won/);
  await expectTexts(page.getByRole('log').locator('p'), []);
});

test('an erasure covers both seats of someone who has played against themselves', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await host(page, 'Ada');
  const watcher = await connectBot(t, server, { type: 'watch', room: roomOf(page) });
  await button(page, 'Take the other seat in this tab').click();
  await expectText(page, 'You are Player 2');
  await page.goto(`${server.url}/me`);
  await button(page, 'Erase me').click();
  await button(page, 'Yes, erase everything').click();
  await watcher.until((state) => state.players.every((player) => player?.name === 'Guest'));
});

test('a name can be changed once seated, and is kept for the next game', async (t) => {
  const { server, page, bot } = await againstBot(t);
  await button(page, 'Change name').click();
  assert.equal(await page.getByLabel('Your name', { exact: true }).inputValue(), 'Ada');
  await page.keyboard.type('Eve 4');
  await page.keyboard.press('Enter');
  await bot.until((state) => state.players[0].name === 'Eve 4');
  await expectAbsent(page.getByRole('dialog'));
  await expectTexts(page.locator('.seat .name'), ['Eve 4', 'Bo']);
  await expectBoard(page, '');
  await page.goto(server.url);
  assert.equal(await page.getByLabel('Your name').inputValue(), 'Eve 4');
});

test('with chat off and generated names, no page offers either', async (t) => {
  const server = await startServer(t, { args: ['--chat', 'off', '--names', 'generated'] });
  const ada = await visit(t, server.url);
  await expectAbsent(ada.getByLabel('Your name'));
  await button(ada, 'Start').click();
  const invite = await ada.getByLabel('Invite link').inputValue();
  const bo = await visit(t, invite);
  await button(bo, 'Start').waitFor();
  await expectAbsent(bo.getByLabel('Your name'));
  await button(bo, 'Start').click();
  await expectStatus(ada, /Your turn/);
  const watcher = await visit(t, invite);
  for (const page of [ada, bo, watcher]) {
    await expectText(page, '1 watching');
    assert.equal(await page.getByText(/chat|name|Guest/i).count(), 0);
    assert.equal(await page.getByRole('textbox').count(), 0);
  }
});

test("on a phone, a bot's mark takes no room from its name", async (t) => {
  const server = await startServer(t);
  const { room } = await connectBot(t, server, { hello: { key: KEY, bot: true }, type: 'create', name: 'Ziggy', clock: { initial_s: 600, increment_s: 0 } });
  await connectBot(t, server, { type: 'join', room });
  const page = await visit(t, `${server.url}/r/${room}?watch`, PHONE);
  const [mark, name] = [await page.locator('.seat .bot').boundingBox(), await page.locator('.seat .name').first().boundingBox()];
  assert.ok(mark.width > 0 && mark.x + mark.width <= name.x, JSON.stringify({ mark, name }));
  assert.ok(await page.locator('.seat .name').first().evaluate((it) => it.scrollWidth <= it.clientWidth));
});

test('a bot is marked wherever its name stands', async (t) => {
  const server = await startServer(t);
  const bot = await connectBot(t, server, { hello: { key: KEY, bot: true }, type: 'create', name: 'Hal', public: true });
  const page = await visit(t, server.url);
  await expectTexts(rows(page, 'Public games').locator('b'), ['Bot Hal']);
  await page.goto(`${server.url}/r/${bot.room}`);
  await expectTexts(page.locator('.seat .name'), ['Bot Hal', 'Free seat']);
  await button(page, 'Start').click();
  await bot.until((state) => state.status === 'playing');
  bot.send('chat', { text: 'hi' });
  await expectTexts(page.getByRole('log').locator('p'), ['Bot Hal hi']);
  await expectTexts(page.locator('.seat .name'), ['Bot Hal', 'Guest']);
  await page.goto(server.url);
  await expectTexts(rows(page, 'Your games').locator('b'), ['Against Bot Hal']);
  bot.send('move', { column: 4 });
  bot.send('resign');
  await expectOwnGames(page, ['Against Bot HalWonReplay']);
  await page.goto(`${server.url}/me`);
  await expectText(page, 'Won against Bot Hal');
  await expectTexts(items(page, 'Against each opponent').locator('b'), ['Bot Hal']);
  for (const path of ['r', 'embed']) {
    await page.goto(`${server.url}/${path}/${bot.room}/1`);
    await expectTexts(page.locator('.name'), ['Bot Hal', 'Guest']);
  }
});
