import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible, expectInView, expectTouchable, recordSpeech } from './support/access.js';
import { botGame, connectBot } from './support/bot.js';
import { PHONE, visit } from './support/browser.js';
import { RED_WINS, button, column, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { keyOf, openPrivateLink, playedGames } from './support/players.js';
import { againstBot, host, playBot, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

const LONG_NAME = 'W'.repeat(24);

const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function tabTo(page, name) {
  for (let presses = 0; (await focused(page)) !== name; presses++) {
    assert.ok(presses < 30, `Tab never reaches ${name}`);
    await page.keyboard.press('Tab');
  }
}

/** Checks a screen on a phone held each way. */
async function check(page, ...alwaysInView) {
  for (const viewport of [{ width: 640, height: 360 }, PHONE.viewport]) {
    await page.setViewportSize(viewport);
    // A page hears of its new size only as its next frame begins.
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await expectTouchable(page);
    await expectInView(page, ...alwaysInView);
  }
  await expectAccessible(page);
}

const checkGame = (page) => check(page, '.board', '[role=status]');

test('a whole game and a rematch by keyboard alone, and the focus is never lost', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await tabTo(page, 'Start');
  await press(page, 'Enter');
  await expectStatus(page, /Waiting/);
  assert.equal(await focused(page), 'Drop in column 4');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page) });
  bot.follow(RED_WINS);
  await expectStatus(page, /Your turn/);
  for (const [keys, ply] of [[['Enter'], 2], [['ArrowRight', 'Enter'], 4], [['6'], 6], [['ArrowRight', 'Space'], 7]]) {
    await press(page, ...keys);
    await expectBoard(page, RED_WINS.slice(0, ply));
  }
  await tabTo(page, 'Restart');
  await press(page, 'Enter');
  await bot.until((state) => state.offer);
  bot.send('restart');
  await expectBoard(page, '4');
  assert.equal(await focused(page), 'Drop in column 7');

  bot.send('draw');
  await button(page, 'Decline').waitFor();
  await tabTo(page, 'Decline');
  await press(page, 'Enter');
  await button(page, 'Decline').waitFor({ state: 'detached' });
  await press(page, 'ArrowRight', 'Enter');
  await expectBoard(page, '415');
});

test('a screen reader hears each move, offer and result once, and can read the board', async (t) => {
  const { server, page, bot } = await againstBot(t, { init: recordSpeech });
  await page.evaluate(() => (window.spoken = []));
  bot.send('draw');
  await expectText(page, 'Bo offers a draw');
  // A state that changes nothing else must not repeat anything.
  await connectBot(t, server, { type: 'watch', room: bot.room });
  await expectText(page, '1 watching');
  await playBot(page, bot, RED_WINS);
  bot.send('restart');
  await expectText(page, 'Bo offers a rematch');

  const spoken = await page.evaluate(() => window.spoken);
  assert.deepEqual(spoken.filter((words) => !words.includes(' turn')), [
    'Bo offers a draw.',
    ...[4, 5, 6].flatMap((at) => [`You dropped red in column ${at}, row 1.`, `Bo dropped black in column ${at}, row 2.`]),
    'You dropped red in column 7, row 1.',
    'You won with four in a row',
    'Bo offers a rematch.',
  ]);
  const cells = page.getByRole('table', { name: 'The board' }).getByRole('row', { name: 'Row 2' }).getByRole('cell');
  assert.deepEqual(await cells.allTextContents(), ['empty', 'empty', 'empty', 'black', 'black', 'black', 'empty']);
});

test("a player's screens pass axe and fit a phone", async (t) => {
  const server = await startServer(t);
  await botGame(t, server, '4', { public: true, name: LONG_NAME });
  const page = await visit(t, server.url, PHONE);
  await page.getByLabel('Clock').selectOption('Custom');
  await expectText(page, 'Watch');
  await check(page);
  await page.getByLabel('Minutes each').fill('180');
  await host(page, LONG_NAME);
  await check(page, '.board', '[role=status]', '#invite');

  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: LONG_NAME });
  bot.follow(RED_WINS);
  await expectStatus(page, /Your turn/);
  await column(page, 4).tap();
  await expectBoard(page, '44');
  bot.send('chat', { text: 'x'.repeat(200) });
  bot.send('draw');
  await button(page, 'Accept').waitFor();
  await checkGame(page);
  await expectInView(page, 'button:text-is("Accept")');

  await playBot(page, bot, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);
  await check(page, '.board', '[role=status]', 'h1');
  await button(page, 'How to play').tap();
  await check(page);
});

test('the other screens pass axe and fit a phone', async (t) => {
  const server = await startServer(t);
  const waiting = await connectBot(t, server, { type: 'create', name: LONG_NAME });
  const { room } = await botGame(t, server, RED_WINS);
  const page = await visit(t, null, PHONE);
  for (const [path, moves] of [['/local', ''], [`/r/${waiting.room}`, ''], [`/r/${room}`, RED_WINS], [`/r/${room}/1`, RED_WINS]]) {
    await page.goto(server.url + path);
    await expectBoard(page, moves);
    await button(page, 'How to play').waitFor();
    await checkGame(page);
  }
  await page.goto(`${server.url}/r/22222222`);
  await check(page);
  await link(page, 'Start a new game').tap();
  await link(page, "The knight board: a chess knight's moves").tap();
  await page.locator('[data-square=D4]').tap();
  await page.locator('.target').first().waitFor();
  await check(page);
});

test("a stranger's screens pass axe and fit a phone", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/?seek=untimed`, PHONE);
  await expectText(page, 'Nobody else is here');
  await check(page);
  await connectBot(t, server, { type: 'quick' });
  await button(page, 'Call off').waitFor();
  await checkGame(page);
});

test('the wall and the embeds pass axe', async (t) => {
  const server = await startServer(t);
  const games = await Promise.all(['44', RED_WINS].map((moves) => botGame(t, server, moves, { clock: { initial_s: 600, increment_s: 0 } })));
  const [playing, won] = games.map((game) => game.room);
  const page = await visit(t, `${server.url}/tv?rooms=${playing},${won}`, PHONE);
  await expectText(page, 'won with');
  await check(page);
  for (const [path, moves] of [[playing, '44'], [`${won}?theme=dark`, RED_WINS], [`${won}/1`, RED_WINS]]) {
    await page.goto(`${server.url}/embed/${path}`);
    await expectBoard(page, moves);
    await expectAccessible(page);
  }
});

test("a player's own page and its dialogs pass axe and fit a phone", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url, PHONE);
  await host(page, LONG_NAME);
  await connectBot(t, server, { hello: { key: 'b'.repeat(22), bot: true }, type: 'join', room: roomOf(page) });
  await playedGames(t, server, await keyOf(page), { count: 2, opponent: LONG_NAME });
  async function checkDialog() {
    await check(page);
    await page.keyboard.press('Escape');
  }
  await button(page, 'Change name').tap();
  await checkDialog();
  assert.equal(await focused(page), 'Change name');
  await page.goto(server.url);
  await expectText(page, 'Your turn');
  await check(page);
  await expectInView(page, '.due');
  await link(page, 'All games and your record').tap();
  await button(page, 'Download CSV').waitFor();
  await check(page);
  await openPrivateLink(page);
  await checkDialog();
  await button(page, 'Erase me').tap();
  await checkDialog();
  await page.goto(`${server.url}/me#key=${'b'.repeat(22)}`);
  await page.getByText('This link opens').waitFor();
  await checkDialog();
});

test("a newcomer's phone has the usual choices in one row each, and Start in view", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url, PHONE);
  const topOf = async (label) => Math.round((await page.getByLabel(label).boundingBox()).y);
  assert.equal(await topOf('Clock'), await topOf('Rules'));
  assert.equal(await topOf('List it with the public games'), await topOf('Rated'));
  await expectInView(page, '.play > button');
});

test('the invite goes to the share sheet where there is one', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url, { ...PHONE, init: () => (navigator.share = async (data) => (window.shared = data)) });
  const invite = await host(page, 'Ada');
  await button(page, 'Share').tap();
  assert.equal(await page.evaluate(() => window.shared.url), invite);
});
