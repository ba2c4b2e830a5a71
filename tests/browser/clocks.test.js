// The time that a page shows can be used, and a clock that stands is shown as standing.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { expectAbsent, expectBoard, expectText } from './support/page.js';
import { startRelay } from './support/relay.js';
import { againstStranger, playBot } from './support/rooms.js';
import { startServer } from './support/server.js';

const clocks = (page) => page.locator('.clock').allTextContents();

/** Ten minutes pass for the page, which is made to draw again, and its clocks do not move. */
async function expectStanding(page) {
  const before = await clocks(page);
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 600_000;
  });
  await page.getByText('Mute chat').press('Enter');
  assert.deepEqual(await clocks(page), before);
  assert.deepEqual([await page.locator('.clock.standing').count(), await page.locator('.clock.running').count()], [1, 0]);
}

async function expectRunning(page) {
  await expectAbsent(page.locator('main').getByText('The clock is paused'));
  assert.match(await page.locator('.clock.running').textContent(), /^(3:00|2:\d\d)$/);
}

// The round trip is longer than the time that shows, and both are long enough for a busy machine.
for (const [bound, maxLagMs] of [['within', 5000], ['over', 100]]) {
  test(`a move made with 0:01.5 showing is in time, on a round trip ${bound} the server's bound`, async (t) => {
    const server = await startServer(t, { args: ['--max-lag-ms', String(maxLagMs)] });
    const relay = await startRelay(t, server, { eachWayMs: 1000 });
    const bot = await connectBot(t, server, { type: 'create', clock: { initial_s: 4, increment_s: 5 } });
    bot.follow('445');
    const page = await visit(t, `${relay.url}/r/${bot.room}`);
    await page.getByLabel('Your name').press('Enter');
    await expectBoard(page, '4');
    // The page itself presses the key, so that the test's own delays are not charged.
    await page.evaluate(() => {
      const face = document.querySelectorAll('.clock')[1];
      const watcher = new MutationObserver(() => {
        if (face.textContent > '0:01.5') return;
        watcher.disconnect();
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '5', bubbles: true }));
      });
      watcher.observe(face, { childList: true });
    });
    await page.keyboard.press('4');
    await bot.until((state) => state.moves === '4455' || state.result);
    assert.equal(bot.state.result, null);
  });
}

test("the reader's clock leaves out only that part of the round trip which is over the bound", async (t) => {
  const server = await startServer(t, { args: ['--max-lag-ms', '300'] });
  const bot = await connectBot(t, server, { type: 'create', clock: { initial_s: 600, increment_s: 0 } });
  const page = await visit(t, null);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  const pongs = [];
  let toPage;
  await page.routeWebSocket('**/ws', (socket) => {
    toPage = (message) => socket.send(JSON.stringify(message));
    socket.connectToServer().onMessage((text) => (JSON.parse(text).type === 'pong' ? pongs.push(text) : socket.send(text)));
  });
  await page.goto(`${server.url}/r/${bot.room}`);
  await page.getByLabel('Your name').press('Enter');
  await bot.until((state) => state.status === 'playing');
  // One is the receipt for `hello`, and one for `join`.
  await eventually(() => assert.equal(pongs.length, 2));
  await page.clock.runFor(1000);
  for (const pong of pongs) toPage(JSON.parse(pong));
  for (const [running, expected] of [[1, ['0:05.0', '0:05.0']], [2, ['0:05.0', '0:04.3']]]) {
    await eventually(async () => {
      toPage({ ...bot.state, clock: { ...bot.state.clock, remaining_ms: [5000, 5000], running } });
      assert.deepEqual(await clocks(page), expected);
    });
  }
});

test('after an outage the clock is given back, and stands until its player returns', async (t) => {
  const server = await startServer(t, { durable: true, args: ['--return-s', '600'] });
  const { page, bot } = await againstStranger(t, { server });
  await playBot(page, bot, '44');
  await page.keyboard.press('5');
  await bot.until((state) => state.moves === '445');
  await expectBoard(page, '445');
  await server.stop();
  await expectText(page, 'No connection. The clock may be running');
  await server.start();
  await expectText(page, 'The clock is paused while Bo reconnects');
  await expectStanding(page);
  await connectBot(t, server, { type: 'join', room: bot.room, token: bot.token });
  await expectRunning(page);
});

test('while the store fails the clock stands and says why, and then it runs again', async (t) => {
  const { server, page, bot } = await againstStranger(t, { server: await startServer(t, { durable: true }) });
  await playBot(page, bot, '44');
  const holdLock = 'import sqlite3, sys; store = sqlite3.connect(sys.argv[1], 30); store.execute("BEGIN EXCLUSIVE"); sys.stdin.read()';
  const locker = spawn('python3', ['-c', holdLock, server.store]);
  t.after(() => locker.kill());
  await expectText(page, 'The clock is paused while the server has trouble');
  await expectStanding(page);
  locker.stdin.end();
  await expectRunning(page);
  await playBot(page, bot, '4455');
});

test('however long the server was away, the page tries again within 3 s, or 9 s if attempts hang', async (t) => {
  const { server, page } = await againstStranger(t);
  await page.clock.install();
  await page.evaluate(() => {
    Object.assign(window, { attempts: [], hanging: false });
    window.WebSocket = class {
      static OPEN = 1;
      constructor() {
        window.attempts.push(performance.now());
        if (!window.hanging) setTimeout(() => this.onclose());
      }
      close() {}
    };
  });
  await server.stop();
  await eventually(async () => assert.ok(await page.evaluate(() => window.attempts.length)));
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 1000));
  for (const [hanging, longestMs] of [[false, 3010], [true, 9010]]) {
    await page.evaluate((hanging) => Object.assign(window, { attempts: [], hanging }), hanging);
    await page.clock.runFor(60_000);
    const attempts = await page.evaluate(() => window.attempts);
    assert.ok(attempts.length > 5 && attempts.slice(1).every((at, index) => at - attempts[index] <= longestMs), String(attempts));
  }
});
