import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, clickColumn, expectAbsent, expectBoard, expectHeadings, expectStatus, link } from './support/page.js';
import { againstBot, host, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

const CLOCK = { initial_s: 600, increment_s: 0 };

/** A site at another origin than the server's, whose one page is `html`. */
async function otherSite(t, html) {
  const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end(html));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${site.address().port}`;
}

const frameOf = async (page) => (await page.locator('iframe').elementHandle()).contentFrame();
const styleOf = (page, selector, property) => page.locator(selector).first().evaluate((element, property) => getComputedStyle(element)[property], property);

test("a room's snippet shows every move on another site, through a restart of the server and a rematch", async (t) => {
  const server = await startServer(t, { durable: true });
  const game = await botGame(t, server, '', { name: '<i>Ada</i>', clock: CLOCK });
  const page = await visit(t, `${server.url}/r/${game.room}?watch`);
  await button(page, 'Embed').click();
  await page.goto(await otherSite(t, await page.getByLabel('Embed code').inputValue()));
  const frame = await frameOf(page);
  for (let ply = 0; ply <= RED_WINS.length; ply++) {
    await game.playTo(RED_WINS.slice(0, ply));
    await expectBoard(frame, RED_WINS.slice(0, ply));
  }
  await expectHeadings(frame, ['Player 1 Wins']);
  assert.deepEqual(await frame.locator('.side .name').allTextContents(), ['<i>Ada</i>', 'Bo']);
  assert.match(await frame.locator('.side[data-seat="1"].won .clock').textContent(), /^(9:\d\d|10:00)$/);

  await server.stop();
  await expectStatus(frame, /Reconnecting/);
  await server.start();
  for (const { token } of [game.first, game.second]) (await connectBot(t, server, { type: 'join', room: game.room, token })).send('restart');
  await expectBoard(frame, '');
  await expectStatus(frame, /Bo's turn/);
  assert.deepEqual(await frame.locator('.side .name').allTextContents(), ['Bo', '<i>Ada</i>']);
  assert.deepEqual(await frame.locator('.side .score').allTextContents(), ['0', '1']);
});

test("an embed's clock stands where it was when the connection went", async (t) => {
  const server = await startServer(t);
  const { room, first, playTo } = await botGame(t, server, '44', { clock: CLOCK });
  const page = await visit(t, null);
  await page.clock.install();
  await page.goto(`${server.url}/embed/${room}`);
  const clock = page.locator('.side[data-seat="1"] .clock');
  await clock.waitFor();
  // The state that counts this spectator may come late, and would set the clock back. Moves after it show that it has come.
  await first.until((state) => state.spectators === 1);
  await playTo('4455');
  await expectBoard(page, '4455');
  await page.clock.fastForward('02:00');
  await eventually(async () => assert.match(await clock.textContent(), /^7:/));
  await server.stop();
  await expectStatus(page, /Reconnecting/);
  assert.match(await clock.textContent(), /^7:/);
});

test('every other page refuses to be framed', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS);
  const paths = ['/', '/tv', '/local', `/r/${room}`, `/r/${room}/1`, `/embed/${room}/1`];
  // The refusals are breaches of the policy, which would fail a page from `visit`.
  const context = await (await visit(t, null)).context().browser().newContext();
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(await otherSite(t, paths.map((path) => `<iframe src="${server.url}${path}"></iframe>`).join('')));
  const shown = await Promise.all(page.mainFrame().childFrames().map((frame) => frame.evaluate(() => location.href)));
  assert.deepEqual(shown.filter((address) => !address.startsWith('chrome-error:')), [`${server.url}/embed/${room}/1`]);
});

test("in a player's own browser an embed only watches", async (t) => {
  const { server, page, bot } = await againstBot(t);
  const room = roomOf(page);
  const sent = new Set();
  await page.goto('about:blank');
  page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => sent.add(JSON.parse(payload).type)));
  await page.goto(`${server.url}/embed/${room}`);
  await expectStatus(page, /Ada's turn/);
  await clickColumn(page, 4);
  await page.keyboard.press('4');
  bot.send('chat', { text: 'a secret' });
  bot.send('resign');
  await expectStatus(page, /Ada won/);
  await expectBoard(page, '');
  assert.deepEqual([...sent].sort(), ['ping', 'watch']);
  assert.equal(await page.locator('a, button, input').count(), 0);
  assert.doesNotMatch(await page.content(), /a secret/);
  await bot.until((state) => !state.players[0].connected);
});

test('an embed fills frames from 200 px up, in the theme and on the background asked for', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS, { name: 'W'.repeat(24), clock: CLOCK });
  const page = await visit(t, null, { colorScheme: 'light' });
  for (const path of [room, `${room}/1`]) {
    await page.goto(`${server.url}/embed/${path}`);
    await expectBoard(page, RED_WINS);
    for (const [width, height] of [[200, 200], [200, 600], [600, 200], [300, 200], [400, 500], [1920, 1080]]) {
      await page.setViewportSize({ width, height });
      const card = await page.locator('.game-card').boundingBox();
      const where = `${path} in ${width} × ${height}: ${JSON.stringify(card)}`;
      assert.ok(card.x >= 0 && card.y >= 0 && card.x + card.width <= width && card.y + card.height <= height, where);
      assert.ok(Math.max(card.width / width, card.height / height) > 0.9, where);
    }
  }
  for (const [query, colorScheme, background, text] of [
    ['theme=dark', 'light', 'rgb(23, 26, 33)', 'rgb(233, 235, 240)'],
    ['theme=light', 'dark', 'rgb(244, 242, 237)', 'rgb(29, 32, 41)'],
    ['background=transparent', 'dark', 'rgba(0, 0, 0, 0)', 'rgb(233, 235, 240)'],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.goto(`${server.url}/embed/${room}?${query}`);
    await expectBoard(page, RED_WINS);
    assert.deepEqual([await styleOf(page, 'html', 'backgroundColor'), await styleOf(page, '.caption', 'color')], [background, text]);
  }
});

test('an embed says when its room is unknown or has been closed', async (t) => {
  const server = await startServer(t);
  const bot = await connectBot(t, server, { type: 'create', name: 'Ada' });
  const page = await visit(t, `${server.url}/embed/${bot.room}`);
  await expectStatus(page, /Ada is waiting/);
  bot.send('cancel');
  await expectStatus(page, /has been closed/);
  for (const path of [bot.room, `${bot.room}/1`, 'nonsense']) {
    await page.goto(`${server.url}/embed/${path}`);
    await expectStatus(page, /unknown/);
  }
});

test('the watch link and the snippet are offered only once both seats are taken', async (t) => {
  const server = await startServer(t);
  const ada = await visit(t, server.url);
  const fan = await visit(t, `${await host(ada, 'Ada')}?watch`);
  await expectStatus(fan, /Ada is waiting/);
  const offers = [ada, fan].flatMap((page) => [link(page, 'Watch link'), button(page, 'Embed')]);
  for (const offer of offers) await expectAbsent(offer);
  await connectBot(t, server, { type: 'join', room: roomOf(ada) });
  for (const offer of offers) await offer.waitFor();
});

test('a replay plays by itself at the chosen speed, and a step by hand stops it', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS);
  const page = await visit(t, null);
  await page.clock.install();
  await page.goto(`${server.url}/r/${room}/1`);
  await expectBoard(page, RED_WINS);
  await page.clock.pauseAt(Date.now() + 60_000);
  const after = async (ms, ply) => {
    await page.clock.runFor(ms);
    await expectBoard(page, RED_WINS.slice(0, ply));
  };
  await button(page, 'Play').press('Enter');
  await after(0, 0);
  await after(2100, 2);
  await page.getByLabel('Speed').selectOption('4×');
  await after(800, 5);
  await button(page, 'Previous move').press('Enter');
  await after(5000, 4);
  await button(page, 'Play').press('Enter');
  await after(9000, 7);
  await button(page, 'Play').waitFor();
});

test('an embedded replay shows the clocks as they ended, and can play in a loop', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS, { clock: { initial_s: 600, increment_s: 60 } });
  const page = await visit(t, `${server.url}/embed/${room}/1`, { reducedMotion: 'no-preference' });
  await expectBoard(page, RED_WINS);
  assert.match((await page.locator('.side .clock').allTextContents()).join(), /^(12:\d\d|13:00),(11:\d\d|12:00)$/);
  await button(page, 'Previous move').press('Enter');
  await expectAbsent(page.locator('.clock').first());

  await page.goto(`${page.url()}?autoplay&speed=4`);
  await expectHeadings(page, ['Player 1 Wins']);
  await expectStatus(page, /turn/);
  await button(page, 'Pause').press('Enter');
  await button(page, 'First move').press('Enter');
  await expectBoard(page, '');
});

test('a replay offers its snippet, and pictures of the position that it shows', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS, { name: '</text><b>&\uffff' });
  const page = await visit(t, `${server.loopbackUrl}/r/${room}/1`);
  await button(page, 'Embed').click();
  assert.match(await page.getByLabel('Embed code').inputValue(), new RegExp(`src="${server.loopbackUrl}/embed/${room}/1"`));
  await button(page, 'Previous move').click();
  for (const format of ['png', 'svg']) {
    const [download] = await Promise.all([page.waitForEvent('download'), link(page, `Download ${format.toUpperCase()}`).click()]);
    assert.equal(download.url(), `${server.loopbackUrl}/api/rooms/${room}/games/1/board.${format}?ply=6`);
    assert.equal(download.suggestedFilename(), `connect-four-${room}-1.${format}`);
    const measure = async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return [image.naturalWidth, image.naturalHeight];
    };
    await eventually(async () => assert.deepEqual(await page.evaluate(measure, download.url()), [1200, 630]));
  }
});
