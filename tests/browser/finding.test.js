import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { againstBot, host, playBot, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

const way = (page, name) => page.getByRole('radio', { name, exact: true });
const rows = (page, heading) => page.locator('section', { has: page.getByRole('heading', { name: heading }) }).getByRole('link');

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
  await way(page, 'Anyone').check();
  await host(page, 'Ada');
  const bo = await connectBot(t, server, { type: 'quick', name: 'Bo', clock: { initial_s: 180, increment_s: 2 } });
  const others = (on) => rows(on, 'Also looking for a game');
  await eventually(async () => assert.deepEqual(await others(page).allTextContents(), ['Bo3 min + 2 sJoin']));
  assert.equal(await others(friend).count(), 0);
  await others(page).click();
  await button(page, 'Start').click();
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
  for (const typed of [` ${head.toUpperCase()} ${tail} `, `${head}–${tail}`, `Play me: https://elsewhere.test/r/${room}?utm=1 now`]) {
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
  assert.equal(await rows(page, 'Your games').textContent(), 'Ada v BoAt move 5Resume');
  await rows(page, 'Your games').click();
  await expectBoard(page, '4455');
  await playBot(page, bot, RED_WINS);
  await page.goto(server.url);
  assert.equal(await rows(page, 'Your games').textContent(), 'Against BoWonReplay');
  await rows(page, 'Your games').click();
  await page.waitForURL(`**/r/${bot.room}/1`);
  await expectBoard(page, RED_WINS);
});

test('an unknown link gets a 404 that says so and offers a new game', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, '44');
  const page = await visit(t, null);
  for (const path of ['/r/22222222', '/r/nonsense', `/r/${room}/1`, `/r/${room}/x`, '/no/such/page']) {
    assert.equal((await page.goto(server.url + path)).status(), 404, path);
    await expectHeadings(page, ['This link is unknown or has expired']);
  }
  await link(page, 'Start a new game').click();
  await button(page, 'Start').waitFor();
});
