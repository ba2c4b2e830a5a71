// What a reload or a fresh start must keep, and what a page says of someone or something that has gone.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { visit } from './support/browser.js';
import { RED_WINS, button, expectAbsent, expectBoard, expectStatus, expectText } from './support/page.js';
import { againstBot, host, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

test('a spectator keeps a step back through a reload, and sees their own line while the chat is muted', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, '4455');
  const page = await visit(t, `${server.url}/r/${room}?watch`);
  await button(page, 'Mute chat').press('Enter');
  await page.getByLabel('Message').fill('well  played');
  await page.keyboard.press('Enter');
  await page.getByRole('log').getByText('well played').waitFor();
  await button(page, 'Previous move').press('Enter');
  await page.reload();
  await expectBoard(page, '445');
  await page.getByRole('log').getByText('well played').waitFor();
  await button(page, 'Back to live').press('Enter');
  await expectBoard(page, '4455');
});

test("a search's game against the computer outlasts a reload", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/?seek=180-2`);
  await button(page, 'Play the computer meanwhile').press('Enter');
  await expectBoard(page, '');
  await page.keyboard.press('4');
  await page.locator('.player').nth(1).waitFor();
  const board = await page.locator('.board').innerHTML();
  await page.reload();
  assert.equal(await page.locator('.board').innerHTML(), board);
});

test('discs that were set up are not undone, and do not take the place of the last game', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/computer?moves=41424`);
  await expectBoard(page, '41424');
  await button(page, 'Undo').press('Enter');
  await page.keyboard.press('7');
  await expectBoard(page, '4142474');
  await button(page, 'Play this position again').press('Enter');
  await button(page, 'Reset').press('Enter');
  await button(page, 'Bring back the last game').press('Enter');
  await expectBoard(page, '4142474');
});

test('puzzles that begin again stay undone through a reload', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/analysis?moves=4142434&puzzle=6`);
  await button(page, 'Show the answer').press('Enter');
  await expectText(page, /^Puzzles: 1 of 1 done$/);
  await button(page, 'Back to the game').press('Enter');
  await button(page, 'Solve as puzzles').press('Enter');
  await page.reload();
  await expectText(page, /^Puzzles: 0 of 1 done$/);
});

test('a code is found between words that could be its halves', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await page.route('**/api/codes/abcdefg2', (route) => route.fulfill({ json: { kind: 'room' } }));
  await page.getByLabel('Room code').fill('code abcd efg2 then press Start');
  await page.keyboard.press('Enter');
  await page.waitForURL('**/r/abcdefg2');
});

test('an open offer is not said to be no rematch, and an erased opponent is not waited for', async (t) => {
  const { server, page, bot } = await againstBot(t);
  bot.send('resign');
  bot.send('restart');
  await button(page, 'Accept').waitFor();
  bot.close();
  await expectText(page, 'offers a rematch, but is away now');
  assert.equal(await page.getByText('no rematch').count(), 0);

  await page.goto(server.url);
  await host(page, 'Ada');
  const key = 'b'.repeat(22);
  await connectBot(t, server, { hello: { key }, type: 'join', room: roomOf(page) });
  await expectStatus(page, /Your turn/);
  await fetch(`${server.loopbackUrl}/api/me`, { method: 'DELETE', headers: { authorization: `Bearer ${key}` } });
  await expectText(page, 'Your opponent has left for good.');
  await expectText(page, 'left for good, so there is no rematch');
  await expectAbsent(button(page, 'Restart'));
});

test('under the service worker, a damaged record is not taken for a server that is away', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS);
  // Answers for this room as the server does when its record is damaged.
  const site = createServer(async (request, response) => {
    const real = await fetch(server.loopbackUrl + request.url);
    const headers = Object.fromEntries([...real.headers].filter(([name]) => /^content-(type|security)/.test(name)));
    const body = request.url.startsWith(`/api/rooms/${room}`) ? '{"code":"unavailable","message":"The stored record is damaged."}' : Buffer.from(await real.arrayBuffer());
    response.writeHead(request.url.includes(room) ? 503 : real.status, headers).end(body);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  const url = `http://127.0.0.1:${site.address().port}`;
  const page = await visit(t, `${url}/me`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  for (const path of [`/r/${room}`, `/r/${room}/1`]) {
    await page.goto(url + path);
    await expectText(page, 'The stored record is damaged.');
  }
});
