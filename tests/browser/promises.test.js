// What a page says holds offline, with the server down, with the other person gone, and at a limit.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { makeEvent } from './support/events.js';
import { RED_WINS, button, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText } from './support/page.js';
import { keyOf, openPrivateLink, overviewOf } from './support/players.js';
import { USUAL_CLOCK, againstStranger, host, playBot, roomOf, seek, waitingRooms } from './support/rooms.js';
import { NARROW, ORIGINS, picture, roughStage, soon } from './support/rough.js';
import { startServer } from './support/server.js';

const expectKept = (page, path) => eventually(async () => assert.ok(await page.evaluate(async (path) => Boolean(await caches.match(path, { ignoreVary: true })) && navigator.serviceWorker.controller, path)));

/** Another program on the port of a server that has stopped. Gives the function that ends it. */
async function standIn(t, server, status) {
  const other = createServer((_, response) => response.writeHead(status, { 'content-type': 'text/html' }).end('<h1>Another program</h1>'));
  await once(other.listen(server.port, '127.0.0.1'), 'listening');
  const close = () => other.close().closeAllConnections();
  t.after(close);
  return close;
}

/** The page in seat 1 of a timed quick match, with its clock running. */
async function timedGame(t, { server, page }, site) {
  await page.goto(site);
  await seek(page, 'Ada');
  await waitingRooms(server, 1);
  const bot = await connectBot(t, server, { type: 'quick', name: 'Bo', clock: USUAL_CLOCK });
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '44');
  return bot;
}

test("a game that is reloaded during a restart opens by itself, also from behind a proxy's error", async (t) => {
  const stage = await roughStage(t, { durable: true });
  const { server, page } = stage;
  await timedGame(t, stage, server.loopbackUrl);
  await expectKept(page, '/offline');
  for (const status of [null, 502]) {
    await server.stop();
    const close = status && (await standIn(t, server, status));
    await page.reload();
    await expectText(page, 'It opens by itself');
    await picture(page, 'a page with no copy');
    close?.();
    await server.start();
    await expectBoard(page, '44');
    await expectText(page, 'You are Player 1');
  }
});

test('on plain HTTP, which has no offline page, a reload during a restart costs neither the seat nor the game', async (t) => {
  const stage = await roughStage(t, { durable: true });
  const { server, page } = stage;
  await timedGame(t, stage, server.url);
  const address = page.url();
  await server.stop();
  await assert.rejects(page.reload(), /ERR_CONNECTION_REFUSED/);
  await server.start();
  // The browser's own page may be trying again at the same moment.
  await eventually(() => page.goto(address));
  await expectBoard(page, '44');
  await expectStatus(page, /Your turn/);
});

for (const [name, origin] of Object.entries(ORIGINS)) {
  test(`the mover's clock runs on while only their link is dead, on ${name}`, async (t) => {
    const stage = await roughStage(t, { origin });
    const { relay, page, site } = stage;
    await timedGame(t, stage, site);
    relay.hang();
    await soon(page, () => page.getByText('No connection. The clock may be running.').isVisible());
    await page.clock.fastForward(100_000);
    await eventually(async () => assert.match(await page.locator('.clock.running').textContent(), /^[01]:/));
    assert.equal(await page.locator('.clock.standing').count(), 0);
    await picture(page, 'a dead link');
  });

  test(`the start page offers offline only what it has a copy of, on ${name}`, async (t) => {
    const server = await startServer(t);
    const page = await visit(t, null, NARROW);
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await page.goto(server[origin]);
    await expectText(page, 'None right now');
    if (name === 'localhost') await expectKept(page, '/offline');
    await server.stop();
    const offer = name === 'localhost' ? ' You can still play on one device.' : '';
    await page.getByText(`The server cannot be reached.${offer}`, { exact: true }).waitFor();
  });
}

test('the service worker gives up an origin that another program has taken', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.loopbackUrl);
  await expectKept(page, '/offline');
  await server.stop();
  await standIn(t, server, 500);
  await page.reload();
  await expectHeadings(page, ['Another program']);
  await eventually(async () => assert.deepEqual(await page.evaluate(async () => [await caches.keys(), await navigator.serviceWorker.getRegistrations()]), [[], []]));
});

test('a search that is kept from people elsewhere says why, and for how long', async (t) => {
  const { server, page, site } = await roughStage(t, { args: ['--walkout-rate', '1/10m'] });
  const bot = await connectBot(t, server, { type: 'quick', clock: USUAL_CLOCK });
  await page.goto(`${site}/?seek=180-2`);
  await button(page, 'Call off').press('Enter');
  await bot.until((state) => state.result);
  await button(page, 'Find another opponent').press('Enter');
  await expectText(page, /walked out of from your network\. For the next (10 min|9 min \d+ s), you are paired only with people on it/);
  await picture(page, 'a search that is kept apart');
});

test('an offer that ends says so, and a rematch is not offered by someone who has moved on', async (t) => {
  const { page, bot } = await againstStranger(t, { server: await startServer(t), ...NARROW });
  await page.keyboard.press('4');
  await bot.until((state) => state.moves === '4');
  await button(page, 'Offer draw').press('Enter');
  await bot.until((state) => state.offer);
  bot.send('move', { column: 4 });
  await expectText(page, 'Your opponent has played on, so your offer has ended.');
  bot.send('resign');
  bot.send('restart');
  await expectText(page, 'Bo offers a rematch.');
  bot.send('quick', { name: 'Bo' });
  await expectText(page, 'Your opponent no longer offers that.');
  await expectAbsent(button(page, 'Accept'));
});

test('a private link from before the first game is good, and one that was cut short is refused', async (t) => {
  const { server, page, site } = await roughStage(t);
  const laptop = await visit(t, `${site}/me`);
  const url = await openPrivateLink(laptop);
  await page.goto(url.slice(0, -4));
  await page.getByRole('dialog').getByText('This private link is incomplete').waitFor();
  await expectAbsent(button(page, 'Yes, these are my games'));
  await page.goto(url);
  await page.getByText('This link is complete. Its player has no games yet').waitFor();
  await button(page, 'Yes, these are my games').press('Enter');
  await expectText(page, 'The two devices are linked');
  await page.goto(site);
  await host(page, 'Ada');
  assert.equal((await overviewOf(server, await keyOf(laptop))).rooms[0].state.room, roomOf(page));
});

test("no text is dropped in silence, and no programmer's message is shown", async (t) => {
  const { server, page, site } = await roughStage(t);
  await page.goto(`${site}/?seek=0-0`);
  await expectText(page, 'This link asks for a clock that the server does not offer.');
  await page.getByLabel('Your name').fill('n'.repeat(30));
  await expectText(page, 'Only the first 24 characters fit.');
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page) });
  const message = page.getByLabel('Message');
  for (const text of ['\u200b', '\u3164 ', 'x'.repeat(300)]) {
    await message.fill(text);
    await message.press('Enter');
  }
  await expectText(page, 'Take out 100 to send this one.');
  await picture(page, 'a line that is too long');
  assert.equal(await message.inputValue(), 'x'.repeat(300));
  // Only the server knows that this one draws nothing.
  await message.fill('\ufffc');
  await message.press('Enter');
  await expectText(page, 'The server could not accept that.');
  await message.fill('hello');
  await message.press('Enter');
  await eventually(() => assert.deepEqual(bot.lines, ['hello']));

  await page.goto(`${site}/organise`);
  await page.getByLabel('Event name').fill('\u200b');
  await button(page, 'Create the event').press('Enter');
  await page.getByRole('heading', { name: 'Connect Four arena' }).waitFor();
});

test("a replay and an organiser's link that meet no answer try again by themselves", async (t) => {
  const { server, page, site } = await roughStage(t);
  const [{ room }, event] = [await botGame(t, server, RED_WINS), await makeEvent(server)];
  for (const [path, shown] of [[`/r/${room}/1`, page.locator('.board')], [`/e/${event.code}#organiser=${event.token}`, button(page, 'Start the event')]]) {
    await page.route(/\/api\/(rooms|events)\//, (route) => route.abort(), { times: 1 });
    await page.goto(site + path);
    await soon(page, () => shown.isVisible());
  }
});

test('a long clock reads in minutes, a bot is called one once, and a host who is away is said to be', async (t) => {
  const server = await startServer(t);
  const bot = await connectBot(t, server, { hello: { key: 'b'.repeat(22), bot: true }, type: 'create', name: 'Bot (hard)', public: true, clock: { initial_s: 9030, increment_s: 0 } });
  const page = await visit(t, server.url, NARROW);
  const row = page.locator('.games li a');
  assert.equal(await row.textContent(), 'Bot (hard)150 min 30 sJoin');
  await row.click();
  await expectStatus(page, /is waiting to play/);
  bot.close();
  await expectStatus(page, /has opened this game, but is away now/);
});
