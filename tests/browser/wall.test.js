import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, TIE, boardMarkup, button, expectAbsent, expectBoard, expectHeadings, expectStatus } from './support/page.js';
import { startRelay } from './support/relay.js';
import { host } from './support/rooms.js';
import { startServer } from './support/server.js';

/** Waits until the wall has exactly these rooms and moves, in this order. */
function expectWall(page, expected) {
  const read = (links) => links.map((link) => [link.pathname.slice(3), link.querySelector('.board').outerHTML]);
  const wanted = expected.map(([room, moves]) => [room, boardMarkup(moves)]);
  return eventually(async () => assert.deepEqual(await page.locator('.game-link').evaluateAll(read), wanted));
}

test('a wall of 24 rooms shows each on one socket, fits a large screen, and opens a game at a click', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const games = await Promise.all(Array.from({ length: 24 }, () => botGame(t, server, '')));
  const page = await visit(t, `${relay.url}/tv?rooms=${games.map((game) => game.room)}`, { viewport: { width: 1920, height: 1080 } });
  await expectWall(page, games.map(({ room }) => [room, '']));
  await Promise.all(games.map((game, index) => game.playTo(TIE.slice(0, index + 1))));
  await expectWall(page, games.map(({ room }, index) => [room, TIE.slice(0, index + 1)]));
  assert.equal(relay.socketsOpened(), 1);
  assert.equal(games[0].first.state.spectators, 0);
  const { scrollHeight, nameSize } = await page.evaluate(() => ({
    scrollHeight: document.documentElement.scrollHeight,
    nameSize: parseFloat(getComputedStyle(document.querySelector('.name')).fontSize),
  }));
  assert.ok(scrollHeight <= 1080 && nameSize >= 16, `${scrollHeight} px high, with names of ${nameSize} px`);

  await page.locator('.board').nth(5).click();
  await page.waitForURL(`**/r/${games[5].room}?watch`);
  await expectBoard(page, TIE.slice(0, 6));
});

test('a wall names the rooms that it cannot show, and comes back after a restart', async (t) => {
  const server = await startServer(t, { durable: true });
  const { room, first } = await botGame(t, server, '44');
  const waiting = await connectBot(t, server, { type: 'create' });
  const page = await visit(t, `${server.url}/tv?rooms=22222222,${waiting.room},<b>,${room.toUpperCase()}`);
  await expectWall(page, [[waiting.room, ''], [room, '44']]);
  waiting.send('cancel');
  await expectStatus(page, new RegExp(`^1 room. Unknown or closed: <b>, 22222222, ${waiting.room}.$`));
  await server.stop();
  await expectStatus(page, /Connecting/);
  await server.start();
  (await connectBot(t, server, { type: 'join', room, token: first.token })).send('move', { column: 5 });
  await expectWall(page, [[room, '445']]);
});

test('the public wall puts a new game in the place of one that has ended', async (t) => {
  const server = await startServer(t);
  await botGame(t, server, '7');
  const page = await visit(t, null);
  await page.clock.install();
  await page.goto(`${server.url}/tv`);
  await expectStatus(page, /No public game/);
  const ending = await botGame(t, server, '44', { public: true });
  await expectWall(page, [[ending.room, '44']]);
  const staying = await botGame(t, server, '1', { public: true });
  await ending.playTo(RED_WINS);
  await expectWall(page, [[ending.room, RED_WINS], [staying.room, '1']]);
  // The page's time is moved on, past the while for which a result is sure of its place.
  await page.clock.runFor(1000);
  await page.clock.fastForward(5000);
  const next = await botGame(t, server, '2', { public: true });
  await expectWall(page, [[next.room, '2'], [staying.room, '1']]);
});

test('the start page shows the most watched game, adds no spectator to it, and drops it for a game of its own', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await expectHeadings(page, ['Four in a row wins.']);
  const quiet = await botGame(t, server, '1', { public: true });
  await expectBoard(page, '1');
  await expectHeadings(page, []);
  const popular = await botGame(t, server, '2', { public: true, name: 'Cy' });
  await connectBot(t, server, { type: 'watch', room: popular.room });
  await popular.playTo('23');
  await expectBoard(page, '23');
  assert.equal(await page.getByRole('link', { name: 'red Cy black Bo', exact: true }).getAttribute('href'), `/r/${popular.room}?watch`);
  await popular.first.until((state) => state.spectators === 1);
  assert.equal(quiet.first.state.spectators, 0);

  await host(page, 'Ada');
  await popular.playTo('234');
  await expectBoard(page, '');
  await expectAbsent(page.locator('.featured'));
  await button(page, 'Copy').waitFor();
});

test('a wall keeps its screen on', async (t) => {
  const server = await startServer(t);
  const init = () => navigator.wakeLock && (navigator.wakeLock.request = async (kind) => void (window.locked = kind));
  const page = await visit(t, `${server.loopbackUrl}/tv`, { init });
  await page.waitForFunction(() => window.locked === 'screen');
});
