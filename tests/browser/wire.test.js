import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { visit } from './support/browser.js';
import { button, expectHeadings, expectStatus, expectText } from './support/page.js';
import { host, playBot, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';
import { WIRE_TYPES, generateWireTypes } from './support/wire-types.js';

test("the page's message types are those of the server's schema", async (t) => {
  const current = await generateWireTypes(await startServer(t));
  assert.ok(readFileSync(WIRE_TYPES, 'utf8') === current, 'run: npm --prefix tests run wire-types');
});

test('the pages survive messages and values from a later release', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  let toPage;
  await page.routeWebSocket('**/ws', (socket) => {
    toPage = (message) => socket.send(JSON.stringify(message));
    socket.connectToServer().onMessage((text) => {
      toPage({ type: 'fireworks', room: 7 });
      toPage({ ...JSON.parse(text), weather: { sunny: true } });
    });
  });
  await page.goto(server.url);
  await expectText(page, 'None right now');
  toPage({ type: 'lobby', rooms: [{ room: '22222222', status: 'adjourned', players: [{ name: 'Cy' }, { name: 'Di' }], spectators: 0 }] });
  await expectText(page, 'Cy v Di');
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '44');

  toPage({ type: 'error', code: 'out_of_tea', message: 'the pot is empty' });
  await expectText(page, 'The pot is empty.');
  toPage({ ...bot.state, offer: { kind: 'adjournment', by: 2 } });
  await expectText(page, 'Bo offers something that needs a newer page');
  assert.deepEqual([await button(page, 'Accept').count(), await button(page, 'Decline').count()], [0, 1]);
  toPage({ ...bot.state, status: 'adjourned', turn: null });
  await expectStatus(page, /^The game is on hold$/);
  toPage({ ...bot.state, status: 'over', turn: null, result: { winner: null, reason: 'flood', line: [] } });
  await expectStatus(page, /^The game is over$/);
  toPage({ ...bot.state, status: 'over', turn: null, result: { winner: 2, reason: 'jury', line: [] } });
  await expectStatus(page, /^Bo won$/);
  await expectHeadings(page, ['Player 2 Wins']);
  toPage(bot.state);
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '4455');

  const rooms = [{ seat: 1, state: { ...bot.state, status: 'adjourned' } }];
  await page.route('**/api/me', (route) => route.fulfill({ json: { rooms, record: {}, opponents: [] } }));
  await page.goto(server.url);
  await expectText(page, 'Unfinished');
});
