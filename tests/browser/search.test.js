// Looking for a stranger, and asking for a room on a link that fails.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { button, clickColumn, expectBoard, expectStatus, expectText } from './support/page.js';
import { startRelay } from './support/relay.js';
import { USUAL_CLOCK, host, playBot, roomOf, rows, seek, waitingRooms } from './support/rooms.js';
import { startServer } from './support/server.js';

const askFor = (server, room) => fetch(`${server.loopbackUrl}/api/rooms/${room}`);
const expectClosed = (server, room) => eventually(async () => assert.equal((await askFor(server, room)).status, 404));

async function expectMet(...pages) {
  for (const page of pages) await expectStatus(page, /turn/);
  assert.equal(roomOf(pages[0]), roomOf(pages[1]));
}

test('the search is a screen of its own, has a clock by default, and ends however it is left', async (t) => {
  const server = await startServer(t);
  await connectBot(t, server, { type: 'create' });
  const page = await visit(t, server.url);
  for (const leave of [() => button(page, 'Cancel').press('Enter'), () => page.goBack(), () => page.goto(server.url)]) {
    await seek(page, 'Ada');
    await expectStatus(page, /Looking for an opponent/);
    await expectText(page, '1 other person is here');
    assert.equal(await page.getByLabel('Invite link').count(), 0);
    const [{ room, clock }] = await waitingRooms(server, 1);
    assert.deepEqual([clock.initial_s, clock.increment_s], [180, 2]);
    await leave();
    await expectClosed(server, room);
    await expectText(page, 'None right now');
    assert.equal(await page.evaluate(() => localStorage['connect4.seats']), undefined);
    await waitingRooms(server, 0);
  }
});

test('a search goes on after a reload, and Back from its game leads to the start page', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await seek(page, 'Ada');
  await waitingRooms(server, 1);
  await page.reload();
  await expectStatus(page, /Looking for an opponent/);
  const bot = await connectBot(t, server, { type: 'quick', name: 'Bo', clock: USUAL_CLOCK });
  await expectStatus(page, /turn/);
  assert.equal(roomOf(page), bot.room);
  await page.goBack();
  assert.match(await rows(page, 'Your games').textContent(), /At move 1/);
});

test('a game against the computer fills the wait, and gives way to the opponent without a slip', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await page.goto(server.url);
  await seek(page, 'Ada');
  const [{ room }] = await waitingRooms(server, 1);
  assert.deepEqual(requested.filter((url) => /engine|wasm/.test(url)), []);
  await button(page, 'Play the computer meanwhile').click();
  await expectBoard(page, '');
  await clickColumn(page, 4);
  await page.waitForFunction(() => document.querySelectorAll('.player').length === 2);
  await button(page, 'Cancel').waitFor();

  await page.evaluate(() => {
    window.now = performance.now();
    performance.now = () => window.now;
  });
  const bot = await connectBot(t, server, { type: 'quick', name: 'Bo', clock: USUAL_CLOCK });
  assert.equal(bot.room, room);
  await expectText(page, 'You are Player 1');
  await page.keyboard.press('1');
  await expectText(page, 'Choose again');
  await page.evaluate(() => (window.now += 1000));
  await playBot(page, bot, '44');
});

test('a computer that cannot be loaded is said to be so, and the search goes on', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await page.route('**/*.js', (route) => route.abort());
  await seek(page, 'Ada');
  await button(page, 'Play the computer meanwhile').click();
  await expectText(page, 'The computer could not be loaded');
  await connectBot(t, server, { type: 'quick', clock: USUAL_CLOCK });
  await expectStatus(page, /turn/);
});

test('a request for a room whose answer is lost finds the same seat', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  const joined = [];
  await page.routeWebSocket('**/ws', (socket) => {
    const upstream = socket.connectToServer();
    let dead = false;
    // The server is not told, as on a link that has died.
    socket.onClose(() => {});
    upstream.onMessage((text) => {
      const message = JSON.parse(text);
      if (message.type === 'joined' && joined.push(message) === 1) {
        dead = true;
        socket.close();
      }
      if (!dead) socket.send(text);
    });
  });
  for (const ask of [() => seek(page, 'Ada'), () => host(page, 'Ada')]) {
    await page.goto(server.url);
    joined.length = 0;
    await ask();
    await eventually(() => assert.ok(joined.length > 1));
    assert.deepEqual(joined[1], joined[0]);
    assert.equal((await (await askFor(server, joined[0].room)).json()).status, 'waiting');
  }
});

test('someone who was away for a moment meets whoever began to wait meanwhile', async (t) => {
  const server = await startServer(t);
  const [ada, bo] = [await visit(t, null), await visit(t, server.url)];
  let [away, current] = [false, null];
  await ada.routeWebSocket('**/ws', (socket) => (away ? socket.close() : (current = socket.connectToServer())));
  await ada.goto(server.url);
  await seek(ada, 'Ada');
  await waitingRooms(server, 1);
  away = true;
  await current.close();
  await expectText(ada, 'The search goes on once the server answers');
  await waitingRooms(server, 0);
  await seek(bo, 'Bo');
  await waitingRooms(server, 1);
  away = false;
  await expectMet(ada, bo);
});

test('two who wait with different clocks and both press Join meet, also from a public invite', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server, { eachWayMs: 150 });
  const [ada, bo] = [await visit(t, relay.url), await visit(t, relay.url)];
  await seek(ada, 'Ada', '1 min');
  await bo.getByLabel('List it with the public games').check();
  await host(bo, 'Bo');
  const joins = [ada, bo].map((page) => rows(page, 'Also looking for a game'));
  for (const join of joins) await join.waitFor();
  await Promise.all(joins.map((join) => join.press('Enter')));
  await expectMet(ada, bo);
  await waitingRooms(server, 0);
});

test('the list of others who wait goes on after a request for it has failed', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  await page.clock.install();
  await page.route('**/api/rooms', (route) => route.abort(), { times: 1 });
  await page.goto(server.url);
  await page.getByLabel('List it with the public games').check();
  await host(page, 'Ada');
  await connectBot(t, server, { type: 'quick', name: 'Bo' });
  await eventually(async () => {
    await page.clock.runFor(1000);
    assert.equal(await rows(page, 'Also looking for a game').count(), 1);
  });
});

test('Start that is pressed again while offline uses the latest choices', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await expectText(page, 'None right now');
  await server.stop();
  await expectText(page, 'The server cannot be reached');
  await seek(page, 'Ada');
  await expectText(page, 'The search starts once the server answers');
  await page.getByRole('radio', { name: 'A friend' }).check();
  await button(page, 'Start').click();
  await server.start();
  await page.getByLabel('Invite link').waitFor();
  const state = await (await askFor(server, roomOf(page))).json();
  assert.deepEqual([state.patient, state.quick, state.clock], [true, undefined, null]);
});

test('a search that the server puts off says why, and goes on by itself', async (t) => {
  const server = await startServer(t, { args: ['--limit-exempt', 'none', '--room-rate', '1/3s'] });
  const page = await visit(t, server.url);
  await page.getByRole('radio', { name: 'Anyone' }).check();
  await connectBot(t, server, { type: 'create' });
  await button(page, 'Start').click();
  await expectText(page, 'Your address has opened too many rooms. The wait is');
  await expectText(page, 'The search goes on by itself');
  await waitingRooms(server, 1);
  await page.getByText('The search goes on by itself').waitFor({ state: 'detached' });
});
