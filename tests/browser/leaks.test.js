// A view that has left the page keeps no listener, timer, observer, worker or node alive.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { enter, enterBot, makeEvent } from './support/events.js';
import { button, expectBoard, expectStatus, expectText } from './support/page.js';
import { USUAL_CLOCK, seek, waitingRooms } from './support/rooms.js';
import { startServer } from './support/server.js';

/** The words on a page vary by a few nodes. A board has over 200. */
const SPARE_NODES = 40;

/** Runs in the page, and keeps its timers and observers that are running. */
function noteRunning() {
  const [timers, observers] = [new Set(), new Set()];
  window.running = () => ({ timers: timers.size, observers: observers.size });
  for (const kind of ['Timeout', 'Interval']) {
    const [set, clear] = [window[`set${kind}`], window[`clear${kind}`]];
    window[`set${kind}`] = (action, ms) => {
      const id = set(() => (kind === 'Timeout' && timers.delete(id), action()), ms);
      timers.add(id);
      return id;
    };
    window[`clear${kind}`] = (id) => (timers.delete(id), clear(id));
  }
  for (const { prototype } of [ResizeObserver, IntersectionObserver]) {
    const { observe, disconnect } = prototype;
    prototype.observe = function (target) {
      observers.add(this);
      observe.call(this, target);
    };
    prototype.disconnect = function () {
      observers.delete(this);
      disconnect.call(this);
    };
  }
}

/** Opens a page, and gives the function that counts what is alive in it. */
async function visitAndCount(t, url) {
  const page = await visit(t, url, { init: noteRunning });
  const devTools = await page.context().newCDPSession(page);
  async function count() {
    await devTools.send('HeapProfiler.collectGarbage');
    const { nodes, jsEventListeners: listeners } = await devTools.send('Memory.getDOMCounters');
    return { nodes, listeners, workers: page.workers().length, ...(await page.evaluate(() => window.running())) };
  }
  return { page, count };
}

function expectNoGrowth(count, before) {
  return eventually(async () => {
    const now = await count();
    const grown = Object.keys(now).filter((kind) => now[kind] > before[kind] + (kind === 'nodes' ? SPARE_NODES : 0));
    assert.deepEqual(grown, [], `from ${JSON.stringify(before)} to ${JSON.stringify(now)}`);
  });
}

test("an arena's games leave nothing behind", async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server, { rest_s: 0, chat: true });
  const { page, count } = await visitAndCount(t, `${server.url}/e/${event.code}`);
  await enter(page, null, 'Ada');
  const bot = await enterBot(t, server, event.code, 'Bo');
  await event.start();
  async function playGames(pairs) {
    for (const seat of Array(pairs).fill([2, 1]).flat()) {
      await bot.until(({ result }) => !result && bot.seat === seat);
      bot.send('chat', { text: 'Good luck' });
      await expectText(page, 'Good luck');
      bot.send('resign');
      await expectText(page, `You are Player ${seat}`);
    }
  }
  await playGames(1);
  const before = await count();
  await playGames(3);
  await expectNoGrowth(count, before);
  await page.keyboard.press('4');
  await expectBoard(page, '4');
});

test('searches, and the games against the computer that fill them, leave nothing behind on the way to a room', async (t) => {
  const server = await startServer(t);
  await botGame(t, server, '44', { public: true, clock: USUAL_CLOCK });
  const { page, count } = await visitAndCount(t, server.url);
  async function search() {
    await expectBoard(page, '44');
    await seek(page, 'Ada');
    await button(page, 'Play the computer meanwhile').press('Enter');
    await expectBoard(page, '');
    await waitingRooms(server, 1);
  }
  async function searchAndCancel() {
    await search();
    await button(page, 'Cancel').press('Enter');
    await expectBoard(page, '44');
    await eventually(() => assert.equal(page.workers().length, 0));
  }
  await searchAndCancel();
  const before = await count();
  for (let round = 0; round < 3; round++) await searchAndCancel();
  await expectNoGrowth(count, before);

  await search();
  await connectBot(t, server, { type: 'quick', clock: USUAL_CLOCK });
  await expectText(page, 'You are Player 1');
  // No more runs here than in the same room when it is loaded by itself.
  const direct = await visitAndCount(t, `${page.url()}?watch`);
  await expectBoard(direct.page, '');
  const { timers, observers, workers } = await direct.count();
  await expectNoGrowth(count, { timers, observers, workers });
});

test('the cards that leave a wall stop their clocks, and leave nothing behind', async (t) => {
  const server = await startServer(t);
  const { page, count } = await visitAndCount(t, `${server.url}/tv`);
  await expectStatus(page, /No public game/);
  const before = await count();
  const games = await Promise.all([1, 2, 3].map(() => botGame(t, server, '44', { public: true, clock: USUAL_CLOCK })));
  await page.locator('.clock.running').nth(2).waitFor();
  for (const { first, second } of games) [first, second].forEach((bot) => bot.close());
  await expectStatus(page, /No public game/);
  await expectNoGrowth(count, before);
});
