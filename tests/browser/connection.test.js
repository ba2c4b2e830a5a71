import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, clickColumn, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText } from './support/page.js';
import { startRelay } from './support/relay.js';
import { USUAL_CLOCK, againstBot, host, play, playBot, roomOf, twoPeople } from './support/rooms.js';
import { startServer } from './support/server.js';

const offlineNotice = (page) => page.getByText('No connection');

/** A game through a relay, on a page whose time passes only when the test says so. */
async function relayedGame(t) {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const page = await visit(t, null);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto(relay.url);
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '44');
  return { server, relay, page, bot };
}

test('a reload, a kill -9 and a SIGTERM in mid-game lose nothing, and pages resume by themselves', async (t) => {
  const server = await startServer(t, { durable: true });
  const { ada, bo, invite } = await twoPeople(t, server);
  const pages = [ada, bo, await visit(t, invite)];
  await play(pages, '44');
  await ada.reload();
  await expectBoard(ada, '44');

  for (const [signal, moves] of [['SIGKILL', '4455'], ['SIGTERM', RED_WINS]]) {
    await server.stop(signal);
    for (const page of pages) await offlineNotice(page).waitFor();
    await server.start();
    for (const page of pages) await expectAbsent(offlineNotice(page));
    await play(pages, moves, signal === 'SIGKILL' ? 2 : 4);
  }
  for (const page of pages) await expectHeadings(page, ['Player 1 Wins']);
});

test('a socket that dies silently is replaced within 10 s, and the pending move gets through', async (t) => {
  const { relay, page, bot } = await relayedGame(t);
  const sockets = relay.socketsOpened();
  relay.swallow();
  await clickColumn(page, 5);
  await page.locator('.disc.pending').waitFor();
  await expectBoard(page, '44');

  await page.clock.runFor(9900);
  await expectBoard(page, '445');
  await expectAbsent(page.locator('.disc.pending'));
  assert.equal(relay.socketsOpened(), sockets + 1);
  await bot.until((state) => state.moves === '445');
});

test('a page that becomes visible probes its socket at once, and a move whose answer was lost counts once', async (t) => {
  const { relay, page, bot } = await relayedGame(t);
  relay.swallowAnswers();
  bot.follow('4455');
  await clickColumn(page, 5);
  await bot.until((state) => state.moves === '4455');
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await page.clock.runFor(3000);
  await expectBoard(page, '4455');
  await playBot(page, bot, '445566');
});

test('a move that cannot be confirmed is withdrawn, and none is taken while offline', async (t) => {
  const { server, relay, page } = await relayedGame(t);
  relay.swallow();
  await server.stop();
  await clickColumn(page, 5);
  await page.locator('.disc.pending').waitFor();
  await page.clock.runFor(12_000);
  await expectText(page, 'The server has not confirmed your move');
  await offlineNotice(page).waitFor();
  await clickColumn(page, 6);
  await expectText(page, 'That was not sent');
  assert.equal(await page.locator('.disc.pending').count(), 0);
  await expectBoard(page, '44');
});

test('a hidden tab, whose timers fire once a minute, keeps its socket', async (t) => {
  const { relay, page, bot } = await relayedGame(t);
  const sockets = relay.socketsOpened();
  for (let minute = 1; minute <= 3; minute++) {
    await page.clock.fastForward(60_000);
    bot.send('chat', { text: `minute ${minute}` });
    await expectText(page, `minute ${minute}`);
  }
  await playBot(page, bot, '4455');
  assert.equal(relay.socketsOpened(), sockets);
});

test('a join whose answer is lost still gives the seat', async (t) => {
  const server = await startServer(t);
  const ada = await connectBot(t, server, { type: 'create' });
  const page = await visit(t, null);
  let sockets = 0;
  await page.routeWebSocket('**/ws', (socket) => {
    const upstream = socket.connectToServer();
    if (++sockets === 1) upstream.onMessage(() => socket.close());
  });
  await page.goto(`${server.url}/r/${ada.room}`);
  await button(page, 'Start').click();
  await expectText(page, 'You are Player 2');
  assert.equal(sockets, 2);
});

test('a move that the server refuses is withdrawn, with its reason', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  await page.routeWebSocket('**/ws', (socket) => {
    const upstream = socket.connectToServer();
    socket.onMessage((text) => {
      const { type, id } = JSON.parse(text);
      if (type !== 'move') return upstream.send(text);
      socket.send(JSON.stringify({ type: 'error', code: 'unavailable', message: 'the store did not answer', id }));
    });
  });
  await page.goto(server.url);
  await host(page, 'Ada');
  await connectBot(t, server, { type: 'join', room: roomOf(page) });
  await expectStatus(page, /Your turn/);
  await clickColumn(page, 4);
  await expectText(page, 'The store did not answer.');
  assert.equal(await page.locator('.disc.pending').count(), 0);
  await expectBoard(page, '');
});

test('a room that is gone after a restart gets the page that says so', async (t) => {
  const { server, page } = await againstBot(t);
  await server.stop();
  await server.start();
  await expectHeadings(page, ['This link is unknown or has expired']);
});

test('a full server is explained, and the page gets in once there is space', async (t) => {
  const server = await startServer(t, { args: ['--max-sockets', '2'] });
  const { room } = await connectBot(t, server, { type: 'create' });
  const crowd = await connectBot(t, server, { type: 'watch', room });
  const page = await visit(t, null);
  await page.clock.install();
  await page.goto(`${server.url}/r/${room}?watch`);
  await expectText(page, 'Trying again');
  crowd.close();
  await eventually(async () => {
    await page.clock.fastForward(2000);
    assert.equal(await page.locator('.board').count(), 1);
  });
  await expectAbsent(page.getByText('Trying again'));
});

test('a room that the server refuses to open is explained, and Start works again', async (t) => {
  const server = await startServer(t, { args: ['--max-rooms', '1'] });
  await connectBot(t, server, { type: 'quick', clock: USUAL_CLOCK });
  const page = await visit(t, server.url);
  await button(page, 'Start').click();
  await page.locator('.notices').getByText(/room/).waitFor();
  await page.getByRole('radio', { name: 'Anyone' }).check();
  await button(page, 'Start').click();
  await expectText(page, 'You are Player 2');
});

test("where the server's answers hang, every wait ends in a message or in something to use", async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS);
  const page = await visit(t, null);
  await page.clock.install();
  await page.route(/\/(api\/|qr$)/, () => {});
  async function expectInTime(locator) {
    await eventually(async () => {
      await page.clock.runFor(1000);
      assert.ok(await locator.count());
    });
  }
  const unreachable = page.getByText('The server cannot be reached');
  for (const path of [`/r/${room}`, `/r/${room}/1`, '/r/22222222']) {
    await page.goto(server.url + path);
    await expectInTime(unreachable);
  }
  await page.goto(server.url);
  await page.getByLabel('Room code').fill(room);
  await page.keyboard.press('Enter');
  await expectInTime(page.getByRole('alert').getByText('The server cannot be reached'));
  await button(page, 'Start').click();
  await expectStatus(page, /Waiting for an opponent/);
  await expectInTime(page.getByLabel('Invite link'));
});
