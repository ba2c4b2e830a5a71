// One player on several devices, and in several tabs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { RED_WINS, button, clickColumn, expectBoard, expectHeadings, expectStatus, expectText } from './support/page.js';
import { keyOf, openPrivateLink, overviewOf, playedGames, takePrivateLink } from './support/players.js';
import { acceptInvite, againstBot, expectOwnGames, host, ownGames, play, playBot, roomOf, rows, seek, waitingRooms } from './support/rooms.js';
import { startServer } from './support/server.js';


/** All that a page asks for by URL, and sends and receives on its sockets. */
function recordTraffic(page) {
  const traffic = { urls: [], sent: [], received: [] };
  page.on('request', (request) => traffic.urls.push(request.url(), request.headers().referer ?? ''));
  page.on('websocket', (socket) => {
    traffic.urls.push(socket.url());
    socket.on('framesent', ({ payload }) => traffic.sent.push(JSON.parse(payload)));
    socket.on('framereceived', ({ payload }) => traffic.received.push(payload));
  });
  return traffic;
}

test('one game is played from two devices in turn, across a server kill', async (t) => {
  const server = await startServer(t, { durable: true });
  const [phone, laptop, bo] = [await visit(t, null, PHONE), await visit(t, null), await visit(t, null)];
  const traffic = [phone, laptop, bo].map(recordTraffic);
  await phone.goto(server.url);
  await bo.goto(await host(phone, 'Ada'));
  await acceptInvite(bo, 'Bo');
  await expectStatus(phone, /Your turn/);
  await play([phone, bo], '44');

  const url = await openPrivateLink(phone);
  const key = await keyOf(phone);
  assert.equal(url, `${server.url}/me#key=${key}&room=${roomOf(phone)}`);
  await phone.getByText('This link is private').waitFor();
  // Close may lie where the last click was, and so soon after it a click would count as a slip.
  await button(phone, 'Close').press('Enter');
  await takePrivateLink(laptop, url);
  await expectText(laptop, 'You are Player 1');
  await play([laptop, bo, phone], '4455', 2);

  await server.stop();
  await Promise.all([phone, laptop, bo].map((page) => page.locator('.trouble').waitFor()));
  await server.start();
  await Promise.all([phone, laptop, bo].map((page) => page.locator('.trouble').waitFor({ state: 'detached' })));
  await phone.evaluate(() => scrollTo(0, 0));
  await play([phone, bo, laptop], '445566', 4);
  await play([laptop, bo, phone], RED_WINS, 6);
  for (const page of [phone, laptop]) {
    await expectStatus(page, /You won/);
    await page.goto(server.url);
    await expectOwnGames(page, ['Against BoWonReplay']);
    assert.equal(await page.getByLabel('Your name').inputValue(), 'Ada');
  }

  assert.deepEqual(traffic.flatMap(({ urls, received }) => [...urls, ...received]).filter((text) => text.includes(key)), []);
  assert.deepEqual(traffic[2].sent.slice(0, 3).map(({ type }) => type), ['hello', 'ping', 'join']);
  assert.deepEqual(traffic[2].urls.filter((url) => url.includes('/api/me')), []);
});

test('an invite takes its seat without waiting for the answer to hello', async (t) => {
  const server = await startServer(t);
  const { room } = await connectBot(t, server, { type: 'create' });
  const page = await visit(t, null);
  await page.routeWebSocket('**/ws', (socket) => {
    const [upstream, held] = [socket.connectToServer(), []];
    let hasJoined = false;
    socket.onMessage((text) => {
      hasJoined ||= JSON.parse(text).type === 'join';
      held.push(text);
      if (hasJoined) for (const each of held.splice(0)) upstream.send(each);
    });
  });
  await page.goto(`${server.url}/r/${room}`);
  await acceptInvite(page, 'Bo');
  assert.deepEqual((await overviewOf(server, await keyOf(page))).rooms.map(({ seat }) => seat), [2]);
});

test('the other device asks first, keeps its key if that fails, and brings its own games along', async (t) => {
  const { server, page: phone, bot: bo } = await againstBot(t);
  const { page: laptop, bot: cy } = await againstBot(t, { server });
  await playBot(laptop, cy, RED_WINS);
  const oldKey = await keyOf(laptop);
  await phone.goto(server.url);
  const url = await openPrivateLink(phone);
  await button(phone, 'Copy the private link').click();
  await button(phone, 'Copied').waitFor();
  await button(phone, 'Close').click();
  await phone.getByLabel('Room code').press('ControlOrMeta+V');
  assert.equal(await phone.getByLabel('Room code').inputValue(), url);

  await laptop.goto(url);
  await laptop.getByText('This link opens the games of Ada: 1 open and 0 finished').waitFor();
  assert.equal(laptop.url(), `${server.url}/me`);
  await button(laptop, 'No, leave this device as it is').click();
  assert.equal(await keyOf(laptop), oldKey);
  await laptop.goto(`${server.url}/me#key=${oldKey.slice(0, 9)}`);
  await laptop.getByRole('dialog').getByText('This private link is incomplete').waitFor();

  await laptop.route('**/api/me/merge', (route) => route.abort(), { times: 1 });
  await laptop.goto(url);
  await button(laptop, 'Yes, these are my games').click();
  await laptop.getByRole('alert').getByText('The server cannot be reached').waitFor();
  assert.equal(await keyOf(laptop), oldKey);
  await button(laptop, 'Yes, these are my games').press('Enter');
  await expectText(laptop, 'now on this device too');
  await expectOwnGames(phone, ['Against BoYour turn · At move 1Resume', 'Against BoWonReplay']);
  await rows(laptop, 'Open games').click();
  await expectText(laptop, 'You are Player 1');
  assert.equal(roomOf(laptop), bo.room);
});

test("a room's page on a second device resumes the player's seat, and takes no other", async (t) => {
  const server = await startServer(t);
  const key = 'k'.repeat(22);
  const waiting = await connectBot(t, server, { hello: { key }, type: 'create', name: 'Ada', public: true });
  const finished = await playedGames(t, server, key, { count: 1, opponent: 'Bo' });
  const [invite, watched] = [await connectBot(t, server, { type: 'create', name: 'Cy' }), await botGame(t, server, '44')];
  const page = await visit(t, null);
  await takePrivateLink(page, `${server.url}/me#key=${key}`);
  await page.goto(server.url);
  await eventually(async () => assert.equal(await rows(page, 'Public games').textContent(), 'AdaNo clockResume'));
  for (const { room } of [waiting, finished]) {
    await page.goto(`${server.url}/r/${room}`);
    await expectText(page, 'You are Player 1');
  }
  await page.goto(`${server.url}/r/${watched.room}`);
  await expectText(page, '1 watching');
  await page.goto(`${server.url}/r/${invite.room}`);
  await expectStatus(page, /Cy is waiting/);
  assert.deepEqual([waiting.state.status, invite.state.status], ['waiting', 'waiting']);
  await acceptInvite(page, 'Ada');
  await expectText(page, 'You are Player 2');
});

test("seats from the first release become the player's, and its results stay", async (t) => {
  const server = await startServer(t);
  const [playing, finished, tokenless] = [await botGame(t, server, '44'), await botGame(t, server, RED_WINS), await botGame(t, server, RED_WINS)];
  const page = await visit(t, `${server.url}/knight`);
  const kept = {
    seats: [{ room: playing.room, token: playing.first.token, over: false }, { room: finished.room, token: finished.first.token, over: true }],
    games: [
      { room: tokenless.room, game: 1, opponent: 'Ada', outcome: 'Lost' },
      { room: finished.room, game: 1, opponent: 'Bo', outcome: 'Won' },
      { room: '22222222', game: 1, opponent: 'Gone', outcome: 'Won' },
    ],
  };
  await page.evaluate((kept) => Object.entries(kept).forEach(([key, value]) => (localStorage[`connect4.${key}`] = JSON.stringify(value))), kept);
  await page.goto(server.url);
  // The two results may be of the same second.
  const expected = ['Against AdaLostReplay', 'Against BoWonReplay', 'Against BoYour turn · At move 3Resume'];
  await eventually(async () => assert.deepEqual((await ownGames(page)).sort(), expected));

  const laptop = await visit(t, null);
  await takePrivateLink(laptop, await openPrivateLink(page));
  await laptop.goto(server.url);
  await expectOwnGames(laptop, ['Against BoYour turn · At move 3Resume', 'Against BoWonReplay']);
  await rows(laptop, 'Your games').first().click();
  await expectStatus(laptop, /Your turn/);
  await clickColumn(laptop, 1);
  await expectBoard(laptop, '441');
});

test('two tabs that look for a stranger are told why they do not meet', async (t) => {
  const server = await startServer(t);
  const first = await visit(t, server.url);
  const second = await first.context().newPage();
  await second.goto(server.url);
  for (const page of [first, second]) await seek(page, 'Ada');
  await expectText(second, 'You are never paired with yourself');
  await waitingRooms(server, 2);
  await expectHeadings(second, ['Quick match']);
  assert.equal(await rows(second, 'Also looking for a game').count(), 0);
});
