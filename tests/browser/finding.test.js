import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { againstBot, expectOwnGames, host, playBot, roomOf, rows, seek } from './support/rooms.js';
import { startServer } from './support/server.js';

const way = (page, name) => page.getByRole('radio', { name, exact: true });

test('the start page leads to each way to play, and Back returns to it', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  assert.equal(await page.getByRole('radio').count(), 4);
  assert.ok(await way(page, 'A friend').isChecked());
  await host(page, 'Ada');
  await page.goBack();
  await way(page, 'One device').check();
  await button(page, 'Start').click();
  await page.waitForURL('**/local');

  await link(page, 'New game').click();
  assert.equal(await page.getByLabel('Your name').inputValue(), 'Ada');
  await way(page, 'The computer').check();
  await page.getByLabel('Level').selectOption('Hard');
  await page.getByLabel('You go').selectOption('Second');
  const request = page.waitForRequest('**/computer*');
  await button(page, 'Start').click();
  assert.equal((await request).url(), `${server.url}/computer?level=hard&seat=2`);
});

test('after Back, the start page shows the choices and the name that Start will use', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await page.getByLabel('Your name').fill('Ada');
  await way(page, 'One device').check();
  await button(page, 'Start').click();
  await expectBoard(page, '');
  await page.evaluate(() => localStorage.setItem('connect4.name', '"Renamed"'));
  await page.goBack();
  await expectText(page, 'None right now');
  await eventually(async () => assert.equal(await page.getByLabel('Your name').inputValue(), 'Renamed'));
  const isLocal = await way(page, 'One device').isChecked();
  await button(page, 'Start').press('Enter');
  await page.waitForURL(/\/(local|r\/.*)$/);
  assert.equal(page.url().endsWith('/local'), isLocal);
});

test('two people who choose Anyone with the same clock meet', async (t) => {
  const server = await startServer(t);
  const other = await connectBot(t, server, { type: 'quick' });
  const pages = [await visit(t, server.url), await visit(t, server.url)];
  for (const page of pages) {
    await way(page, 'Anyone').check();
    await page.getByLabel('Clock').selectOption('3 min + 2 s');
  }
  await Promise.all(pages.map((page) => button(page, 'Start').click()));
  for (const page of pages) await expectStatus(page, /turn/);
  assert.equal(roomOf(pages[0]), roomOf(pages[1]));
  assert.notEqual(roomOf(pages[0]), other.room);
  assert.deepEqual(await pages[0].getByRole('timer').allTextContents(), ['3:00', '3:00']);
});

test('two people who wait with different clocks are shown each other, and a private host is not', async (t) => {
  const server = await startServer(t);
  const [friend, page] = [await visit(t, server.url), await visit(t, server.url)];
  await host(friend, 'Hidden');
  await seek(page, 'Ada', 'No clock');
  const bo = await connectBot(t, server, { type: 'quick', name: 'Bo', clock: { initial_s: 180, increment_s: 2 } });
  const others = (on) => rows(on, 'Also looking for a game');
  await eventually(async () => assert.deepEqual(await others(page).allTextContents(), ['Bo3 min + 2 sJoin']));
  assert.equal(await others(friend).count(), 0);
  await others(page).click();
  await expectStatus(page, /Bo's turn/);
  assert.equal(roomOf(page), bo.room);
});

test('the lobby lists public rooms as they come, to join or to watch, and no private one', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await expectText(page, 'None right now');
  await connectBot(t, server, { type: 'create', name: 'Hidden' });
  await botGame(t, server, '44', { public: true });
  const cy = await visit(t, server.url);
  await cy.getByLabel('List it with the public games').check();
  await host(cy, 'Cy');
  await eventually(async () => {
    assert.deepEqual(await rows(page, 'Public games').allTextContents(), ['CyNo clockJoin', 'Ada v BoNo clockWatch']);
  });

  await page.getByRole('link', { name: 'Watch' }).click();
  await expectBoard(page, '44');
  await page.goBack();
  await page.getByRole('link', { name: 'Join' }).click();
  await button(page, 'Start').click();
  await expectStatus(page, /Cy's turn/);
});

test('a room code is taken in any case, with spaces or dashes, or as a link, and a wrong one is explained', async (t) => {
  const server = await startServer(t);
  const { room } = await connectBot(t, server, { type: 'create', name: 'Ada' });
  const page = await visit(t, server.url);
  async function enter(typed) {
    await page.getByLabel('Room code').fill(typed);
    await page.keyboard.press('Enter');
  }
  const [head, tail] = [room.slice(0, 4), room.slice(4)];
  for (const typed of [` ${head.toUpperCase()} ${tail} `, `${head}–${tail}`, `Play me: https://elsewhere.test/r/${room}?utm=1 now`, `Join me: ${server.url}/r/${room} now!`]) {
    await enter(typed);
    await expectStatus(page, /Ada is waiting/);
    assert.equal(page.url(), `${server.url}/r/${room}`);
    await page.goto(server.url);
  }
  await enter('abc');
  await expectText(page, 'A room code has 8 letters and digits');
  await enter('22222222');
  await expectText(page, 'No room has this code');
  await page.goto(`${server.url}/r/${head.toUpperCase()}-${tail}`);
  await expectStatus(page, /Ada is waiting/);
});

test("the start page lists this browser's unfinished and recent games", async (t) => {
  const { server, page, bot } = await againstBot(t);
  await playBot(page, bot, '4455');
  await page.goto(server.url);
  await expectOwnGames(page, ['Against BoYour turn · At move 5Resume']);
  await rows(page, 'Your games').click();
  await expectBoard(page, '4455');
  await playBot(page, bot, RED_WINS);
  await page.goto(server.url);
  await expectOwnGames(page, ['Against BoWonReplay']);
  await rows(page, 'Your games').click();
  await page.waitForURL(`**/r/${bot.room}/1`);
  await expectBoard(page, RED_WINS);
});

test('an unknown link gets a 404 that says so and offers a new game', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  for (const path of ['/r/22222222', '/r/nonsense', '/r/22222222/1', '/no/such/page']) {
    assert.equal((await page.goto(server.url + path)).status(), 404, path);
    await expectHeadings(page, ['This link is unknown or has expired']);
  }
  await link(page, 'Start a new game').click();
  await button(page, 'Start').waitFor();
});

test('a link with punctuation after it leads where it was meant to, and the 404 page takes a code', async (t) => {
  const server = await startServer(t);
  const { room } = await connectBot(t, server, { type: 'create', name: 'Ada' });
  const finished = await botGame(t, server, RED_WINS);
  const page = await visit(t, null);
  for (const [path, status, tails] of [
    [`/r/${room}`, /Ada is waiting/, ['.', '/', '/),', '”', '%20now!']],
    [`/r/${room}?watch`, /Ada is waiting/, ['.', '/', ')']],
    [`/r/${finished.room}/1`, /Ada won/, ['.', '/']],
  ]) {
    for (const tail of tails) {
      assert.equal((await page.goto(server.url + path + tail)).status(), 200, path + tail);
      await expectStatus(page, status);
      assert.equal(page.url(), server.url + path);
      assert.equal(await button(page, 'Start').count(), path === `/r/${room}` ? 1 : 0);
    }
  }
  for (const escaped of [`%${room.charCodeAt(0).toString(16)}${room.slice(1)}`, room.replace(/..../, '$&%2520')]) {
    await page.goto(`${server.url}/r/${escaped}`);
    await expectStatus(page, /Ada is waiting/);
  }
  await page.goto(`${server.url}/r/${room.slice(1)}`);
  await page.getByLabel('Room code').fill(`https://filter.example/?url=${encodeURIComponent(`${server.url}/r/${room}`)}&data=05`);
  await button(page, 'Join').click();
  await expectStatus(page, /Ada is waiting/);
});

test('a rematch that begins while a player is on the start page leads back to their seat', async (t) => {
  const { server, page, bot } = await againstBot(t, { listed: true });
  await playBot(page, bot, RED_WINS);
  await expectText(page, 'Restart or Reset offers a rematch');
  await button(page, 'Restart').click();
  await bot.until((state) => state.offer);
  await page.goto(server.url);
  await expectText(page, 'A rematch is offered');
  bot.follow('');
  bot.send('restart');
  await expectOwnGames(page, ['Against BoAt move 1Resume', 'Against BoWonReplay']);
  await eventually(async () => assert.equal(await rows(page, 'Public games').textContent(), 'Bo v AdaNo clockResume'));
  assert.doesNotMatch(await page.locator('.game-link').getAttribute('href'), /watch/);
  await rows(page, 'Public games').click();
  await expectText(page, 'You are Player 2');

  await page.goto(`${page.url()}?watch`);
  await link(page, 'Back to your seat').click();
  await expectText(page, 'You are Player 2');
});

test('invites that nobody took push no game off the list, and their host can close them', async (t) => {
  const { server, page, bot } = await againstBot(t);
  const invites = [];
  while (invites.length < 21) invites.push(await connectBot(t, server, { type: 'create', name: 'Ada' }));
  await page.evaluate((seats) => {
    localStorage['connect4.seats'] = JSON.stringify([...seats, ...JSON.parse(localStorage['connect4.seats'])]);
  }, invites.map(({ room, token }) => ({ room, token, over: false, waiting: true })));
  await page.goto(server.url);
  assert.equal(await rows(page, 'Your games').first().getAttribute('href'), `/r/${bot.room}`);
  const listedInvites = async () => (await rows(page, 'Your games').evaluateAll((links) => links.map((link) => link.pathname.slice(3)))).slice(1);
  const [closed, next] = await listedInvites();
  assert.ok([closed, next].every((room) => invites.some((invite) => invite.room === room)));
  await rows(page, 'Your games').nth(1).click();
  await button(page, 'Close this room').click();
  assert.equal(await rows(page, 'Your games').nth(1).getAttribute('href'), `/r/${next}`);
  assert.equal((await fetch(`${server.loopbackUrl}/api/rooms/${closed}`)).status, 404);
});

test('what the first release kept in the browser still opens', async (t) => {
  const server = await startServer(t);
  const [playing, finished] = [await botGame(t, server, '44'), await botGame(t, server, RED_WINS)];
  const page = await visit(t, `${server.url}/knight`);
  const kept = {
    name: 'Ada',
    chatMuted: true,
    seats: [{ room: playing.room, token: playing.first.token, over: false }, { room: finished.room, token: finished.first.token, over: true }],
    games: [{ room: finished.room, game: 1, opponent: 'Bo', outcome: 'Won' }],
  };
  await page.evaluate((kept) => Object.entries(kept).forEach(([key, value]) => (localStorage[`connect4.${key}`] = JSON.stringify(value))), kept);
  await page.goto(server.url);
  assert.equal(await page.getByLabel('Your name').inputValue(), 'Ada');
  await expectOwnGames(page, ['Against BoYour turn · At move 3Resume', 'Against BoWonReplay']);
  await rows(page, 'Your games').first().click();
  await expectText(page, 'You are Player 1');
  await button(page, 'Unmute chat').waitFor();

  await page.evaluate(([room, token]) => (sessionStorage[`connect4.token.${room}`] = JSON.stringify(token)), [playing.room, playing.second.token]);
  await page.goto(server.url);
  await page.goto(`${server.url}/r/${playing.room}`);
  await expectText(page, 'You are Player 2');
});
