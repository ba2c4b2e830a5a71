// Whatever link someone was given, the page shows the nearest thing that still exists.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { makeEvent } from './support/events.js';
import { RED_WINS, button, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { playedGames } from './support/players.js';
import { rows } from './support/rooms.js';
import { NARROW, ORIGINS, picture, roughStage } from './support/rough.js';
import { startServer } from './support/server.js';

/** Restarts the server with every room past its date. */
async function expireRooms(server) {
  await server.stop('SIGTERM');
  const script = 'import sqlite3, sys; store = sqlite3.connect(sys.argv[1]); store.execute("UPDATE rooms SET expires_at = 0"); store.commit()';
  assert.equal(spawnSync('python3', ['-c', script, server.store]).status, 0);
  await server.start();
}

for (const [name, origin] of Object.entries(ORIGINS)) {
  test(`the links of an expired room lead to its games, on ${name}`, async (t) => {
    const { server, page, site } = await roughStage(t, { origin, durable: true });
    const { room } = await botGame(t, server, RED_WINS);
    await expireRooms(server);
    for (const ending of ['?watch', '/2']) {
      await page.goto(`${site}/r/${room}${ending}`);
      await expectHeadings(page, ['This room has closed']);
    }
    await picture(page, 'a closed room');
    assert.equal(await rows(page, 'Its games').textContent(), 'Ada v BoGame 1 · Ada won with four in a rowReplay');
    await page.goto(site);
    await page.getByLabel('Room code').fill(room);
    await page.keyboard.press('Enter');
    await rows(page, 'Its games').click();
    await expectBoard(page, RED_WINS);
    await page.goto(`${site}/embed/${room}`);
    await expectBoard(page, RED_WINS);
  });
}

test("a closed room's games come a page at a time", async (t) => {
  const server = await startServer(t, { durable: true });
  const { room } = await playedGames(t, server, 'k'.repeat(22), { count: 3, opponent: 'Bo' });
  await expireRooms(server);
  const page = await visit(t, null);
  await page.route('**/games', (route) => route.continue({ url: `${route.request().url()}?limit=2` }));
  await page.goto(`${server.url}/r/${room}`);
  await button(page, 'Show older games').click();
  await eventually(async () => assert.deepEqual((await page.locator('.games .hint').allTextContents()).map((text) => text[5]), ['3', '2', '1']));
});

test('the replay of a game in play is its room, and Join on someone who has just left says so', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  const { room } = await botGame(t, server, '44');
  await page.goto(`${site}/embed/${room}/1`);
  await expectBoard(page, '44');
  await page.goto(`${site}/r/${room}/1`);
  await expectBoard(page, '44');
  await expectText(page, 'Game 1 has no replay, or none yet. This is its room.');

  const searcher = await connectBot(t, server, { type: 'quick', name: 'Cy' });
  await page.goto(site);
  await rows(page, 'Public games').waitFor();
  relay.swallow();
  searcher.send('cancel');
  await eventually(async () => assert.equal((await fetch(`${server.loopbackUrl}/api/rooms/${searcher.room}`)).status, 404));
  await rows(page, 'Public games').press('Enter');
  await expectHeadings(page, ['They have stopped waiting']);
  await picture(page, 'a searcher who has left');
});

test('an address that is nearly right, and whatever is pasted as a code, lead where they mean', async (t) => {
  const { server, page, site } = await roughStage(t);
  const [{ room }, event] = [await botGame(t, server, RED_WINS), await makeEvent(server)];
  const expectAt = (path) => page.waitForURL((url) => url.pathname + url.search === path);
  for (const [path, meant] of [[`/r/${event.code}`, `/e/${event.code}`], [`/e/${room}`, `/r/${room}`], [`/R/${room}/1/more`, `/r/${room}/1`]]) {
    await page.goto(site + path);
    await expectAt(meant);
  }
  const spaced = `${room.slice(0, 4)} ${room.slice(4)}`.toUpperCase();
  for (const [pasted, meant, shown] of [
    [`code: ${room}`, `/r/${room}`],
    [`Our game has the code ${spaced}, join!`, `/r/${room}`],
    [`https://me.example.org/embed/${room}?theme=dark`, `/r/${room}?watch`],
    [`<iframe src="${site}/embed/${room}/1" width="400">`, `/r/${room}/1`],
    [`${site}/tv?rooms=${room}`, `/tv?rooms=${room}`],
    [`Try this one: ${site}/puzzles?day=2020-09-27`, '/puzzles?day=2020-09-27'],
    [`${site}/leaders?board=9x9`, '/leaders?board=9x9'],
    [`${site}/about/privacy`, '/about/privacy'],
    [`Mine: ${site}/me#key=${'a'.repeat(32)}&room=${room}`, '/me', 'Continue on this device?'],
    [`${site}/e/${event.code}#organiser=${event.token}`, `/e/${event.code}`, 'You are the organiser'],
  ]) {
    await page.goto(site);
    await page.getByLabel('Room code').fill(pasted);
    await page.keyboard.press('Enter');
    await expectAt(meant);
    if (shown) await page.getByText(shown).waitFor();
  }
});

test("a replay's link and embed code have the public address, and the frame fits a phone", async (t) => {
  const server = await startServer(t, { args: ['--public-url', 'http://play.example.org'] });
  const { room } = await botGame(t, server, RED_WINS);
  const page = await visit(t, `${server.loopbackUrl}/r/${room}/1`, { ...NARROW, permissions: ['clipboard-read', 'clipboard-write'] });
  await button(page, 'Embed').press('Enter');
  const field = page.getByLabel('Embed code');
  await eventually(async () => assert.ok((await field.inputValue()).includes(`src="http://play.example.org/embed/${room}/1"`)));
  await expectText(page, 'will not show a frame from this http:// address');
  await button(page, 'Copy link').press('Enter');
  await expectText(page, 'Link copied.');
  await picture(page, 'sharing a replay');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `http://play.example.org/r/${room}/1`);

  const code = (await field.inputValue()).replace(/src="[^"]*"/, '');
  await page.goto('about:blank');
  await page.setContent(`<meta name="viewport" content="width=device-width"><p>A blog</p>${code}`);
  assert.ok((await page.locator('iframe').boundingBox()).width <= 320);
});

test('someone who only watched can still take the free seat, also after a reload', async (t) => {
  const { server, page, site } = await roughStage(t);
  const bot = await connectBot(t, server, { type: 'create', name: 'Ada' });
  await page.goto(`${site}/r/${bot.room}`);
  await button(page, 'Just watch').press('Enter');
  await button(page, 'Take the free seat').waitFor();
  await page.reload();
  await button(page, 'Take the free seat').press('Enter');
  await expectText(page, 'You are Player 2');
  await page.reload();
  await expectText(page, 'You are Player 2');
});

test('a game under study outlasts the rematch, and its replay stays in reach', async (t) => {
  const { server, page, site } = await roughStage(t);
  const { room, first, second } = await botGame(t, server, RED_WINS);
  await page.goto(`${site}/r/${room}?watch`);
  await button(page, 'Previous move').press('Enter');
  for (const bot of [first, second]) {
    bot.follow('12');
    bot.send('restart');
  }
  await expectText(page, 'A new game has begun.');
  await picture(page, 'a game under study');
  await page.keyboard.press('ArrowLeft');
  await expectBoard(page, '44556');
  await page.keyboard.press('End');
  await expectStatus(page, /Looking back at move 7 of game 1/);
  await button(page, 'Back to live').press('Enter');
  await expectBoard(page, '12');

  await page.reload();
  await link(page, 'Replay the last game').press('Enter');
  await expectBoard(page, RED_WINS);
  await page.keyboard.press('ArrowLeft');
  await link(page, 'Analyse').press('Enter');
  await page.waitForURL('**/analysis?*');
  await page.goBack();
  await expectBoard(page, '445566');
});
