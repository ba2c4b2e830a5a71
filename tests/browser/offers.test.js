// A click answers only the offer that was read, and nothing that a player does is lost in silence.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, expectAbsent, expectBoard, expectStatus, expectText } from './support/page.js';
import { againstBot, host, playBot, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

/** A game on a page whose time passes only when told to, and whose link the test can break each way. */
async function breakableGame(t, options) {
  const server = await startServer(t, options);
  const page = await visit(t, null);
  const wire = { up: true, down: true, sent: [], cut: () => {} };
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.routeWebSocket('**/ws', (socket) => {
    const upstream = socket.connectToServer();
    Object.assign(wire, { up: true, down: true, cut: () => socket.close() });
    socket.onMessage((text) => wire.up && wire.sent.push(JSON.parse(text).type) && upstream.send(text));
    upstream.onMessage((text) => wire.down && socket.send(text));
  });
  await page.goto(server.url);
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '44');
  async function reconnect() {
    await wire.cut();
    await expectText(page, 'No connection');
    await page.clock.runFor(400);
    await expectAbsent(page.getByText('No connection'));
  }
  const press = (name) => button(page, name).press('Enter');
  return { server, page, bot, wire, reconnect, press };
}

async function pointAt(page, name) {
  await button(page, name).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await button(page, name).boundingBox();
  return [x + width / 2, y + height / 2];
}

test('an answer that comes just after the offer has changed agrees to nothing', async (t) => {
  const { page, bot, wire, press } = await breakableGame(t);
  bot.send('restart');
  await expectText(page, 'Bo offers to reset the game');
  await page.clock.runFor(2000);
  bot.send('draw');
  await expectText(page, 'Bo offers a draw');
  await page.clock.runFor(100);
  await press('Accept');
  await expectText(page, 'The offer has just changed');
  assert.ok(!wire.sent.includes('accept'));
  await page.clock.runFor(1000);
  await press('Accept');
  await expectStatus(page, /tie, by agreement/);
});

test('an Accept that crosses a withdrawal or another offer makes no offer and agrees to nothing', async (t) => {
  for (const [command, left] of [['decline', null], ['draw', { kind: 'draw', by: 2 }]]) {
    const { page, bot, wire, reconnect, press } = await breakableGame(t);
    bot.send('restart');
    await button(page, 'Accept').waitFor();
    wire.down = false;
    bot.send(command);
    await bot.until((state) => state.offer?.kind !== 'restart');
    await press('Accept');
    await reconnect();
    await expectText(page, 'nothing was agreed');
    await bot.catchUp();
    assert.deepEqual([bot.state.game, bot.state.status, bot.state.offer], [1, 'playing', left]);
  }
});

for (const lostIs of ['up', 'down']) {
  test(`every command counts once when ${lostIs === 'up' ? 'it' : 'its answer'} is lost`, async (t) => {
    const { page, bot, wire, reconnect, press } = await breakableGame(t);
    async function lose(type, act, arrived) {
      wire.sent = [];
      wire[lostIs] = false;
      await act();
      if (lostIs === 'down') await bot.until(arrived);
      await reconnect();
      await bot.until(arrived);
      assert.equal(wire.sent.filter((sent) => sent === type).length, 1, type);
    }
    await lose('draw', () => press('Offer draw'), (state) => state.offer?.by === 1);
    await lose('decline', () => press('Withdraw'), (state) => !state.offer);
    bot.send('restart');
    await button(page, 'Accept').waitFor();
    await lose('accept', () => press('Accept'), (state) => state.game === 2);
    await lose('abort', () => press('Call off'), (state) => state.result);
    bot.follow('');
    bot.send('restart');
    await expectText(page, 'Bo offers a rematch');
    await press('Restart');
    await press('Resign');
    await lose('resign', () => press('Yes, resign'), (state) => state.result?.reason === 'resign');

    wire[lostIs] = false;
    await page.getByLabel('Message').fill('good game');
    await page.keyboard.press('Enter');
    await reconnect();
    await expectAbsent(page.getByText('Not sent yet'));
    await eventually(() => assert.deepEqual(bot.lines, ['good game']));
    assert.deepEqual(await page.getByRole('log').locator('p').allTextContents(), ['Ada good game']);
    assert.doesNotMatch(await page.locator('.notices').textContent(), /not confirmed|moved on/);
  });
}

test('a lost command outlasts a reload, and is reported if the game has moved on or the server stays away', async (t) => {
  const { server, page, bot, wire, reconnect, press } = await breakableGame(t);
  wire.up = false;
  await press('Offer draw');
  await page.reload();
  await bot.until((state) => state.offer?.by === 1);
  await press('Withdraw');
  await expectAbsent(button(page, 'Withdraw'));

  wire.up = wire.down = false;
  await press('Reset');
  bot.send('resign');
  await bot.until((state) => state.result);
  await reconnect();
  await expectText(page, 'The game has moved on, so your offer does not stand');
  await bot.catchUp();
  assert.equal(bot.state.offer, null);

  wire.up = false;
  await press('Restart');
  await server.stop();
  await page.clock.runFor(12_000);
  await expectText(page, 'The server has not confirmed your offer');
});

test('a refusal is told apart from a withdrawal in another tab, and says when to offer again', async (t) => {
  const { page, bot } = await againstBot(t, { server: await startServer(t, { args: ['--limit-exempt', 'none'] }) });
  const twin = await page.context().newPage();
  await twin.goto(page.url());
  const watcher = await visit(t, `${page.url()}?watch`);
  await button(page, 'Offer draw').click();
  await expectText(watcher, 'Ada offers a draw');
  assert.equal(await button(watcher, 'Accept').count(), 0);
  await button(twin, 'Withdraw').click();
  await expectAbsent(button(page, 'Withdraw'));
  assert.equal(await page.getByText('declined').count(), 0);

  await button(page, 'Reset').click();
  await bot.until((state) => state.offer);
  bot.send('decline');
  await expectText(page, 'Your offer was declined');
  await button(page, 'Offer draw').click();
  await expectText(page, /^You can make another offer in \d+ s\.$/);
});

test('a second click on Accept, Decline, Start or Back to live does nothing to what took its place', async (t) => {
  const { server, page, bot, wire } = await breakableGame(t);
  /** Clicks, waits for the page to change, and clicks the same spot 350 ms later. */
  async function clickTwice(on, name) {
    const spot = await pointAt(on, name);
    await on.mouse.click(...spot);
    await expectAbsent(button(on, name));
    await on.clock.runFor(350);
    const sent = wire.sent.length;
    await on.mouse.click(...spot);
    await on.clock.runFor(1000);
    assert.deepEqual(wire.sent.slice(sent).filter((type) => type !== 'ping'), []);
    assert.match(new URL(on.url()).pathname, /^\/r\/\w+$/);
  }
  await playBot(page, bot, RED_WINS);
  bot.follow('');
  for (const name of ['Decline', 'Accept']) {
    bot.send('restart');
    await button(page, name).waitFor();
    await page.clock.runFor(1000);
    await clickTwice(page, name);
  }

  const { room } = await botGame(t, server, RED_WINS);
  await page.goto(`${server.url}/r/${room}?watch`);
  await expectBoard(page, RED_WINS);
  await page.keyboard.press('ArrowLeft');
  await clickTwice(page, 'Back to live');

  const cy = await connectBot(t, server, { type: 'create' });
  await page.goto(`${server.url}/r/${cy.room}`);
  await clickTwice(page, 'Start');
});

test('a rematch past the limit on storage says so, and how long to wait', async (t) => {
  const server = await startServer(t, { args: ['--limit-exempt', 'none', '--storage-rate', '3000/999h'] });
  const { page, bot } = await againstBot(t, { server });
  bot.send('chat', { text: 'x'.repeat(200) });
  bot.send('resign');
  await expectText(page, 'You won by resignation');
  await button(page, 'Restart').click();
  await expectText(page, 'Your address has stored as many games and messages as it may for now. The wait is');
});
