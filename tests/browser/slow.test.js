// Days a move, the player's list of games, and the count of those that wait.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { layoutFaults } from './support/layout.js';
import { button, clickColumn, expectAbsent, expectBoard, expectStatus, expectText, link } from './support/page.js';
import { giveKey, slowGame } from './support/players.js';
import { againstBot, expectOwnGames, host, playBot, roomOf, rows } from './support/rooms.js';
import { NARROW, picture, roughStage, soon } from './support/rough.js';
import { startServer } from './support/server.js';

const KEY = 'k'.repeat(22);
const HOUR_MS = 3_600_000;
const expectTitle = (page, title) => eventually(async () => assert.equal(await page.title(), title));

test('days a move are offered to a friend alone, and count down in the room', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null, NARROW);
  let toPage;
  await page.routeWebSocket('**/ws', (socket) => void ((toPage = (message) => socket.send(JSON.stringify(message))), socket.connectToServer()));
  await page.goto(server.url);
  await page.getByLabel('Clock').selectOption('3 days a move');
  await page.getByRole('radio', { name: 'Anyone' }).check();
  assert.equal(await page.getByLabel('Clock').inputValue(), '3 min + 2 s');
  assert.equal(await page.getByRole('option', { name: 'a move' }).count(), 0);
  await page.getByRole('radio', { name: 'A friend' }).check();
  await page.getByLabel('Clock').selectOption('3 days a move');
  await page.getByLabel('List it with the public games').check();
  await host(page, 'W'.repeat(24));
  const friend = await visit(t, server.url);
  await rows(friend, 'Public games').filter({ hasText: '3 days a move' }).click();
  await friend.locator('.terms').getByText('3 days a move').waitFor();
  await button(friend, 'How to play').click();
  await friend.getByText('each has 3 days a move').waitFor();
  await friend.close();

  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '44');
  const expectClocks = (texts) => eventually(async () => assert.deepEqual(await page.getByRole('timer').allTextContents(), texts));
  await expectClocks(['2d 23h', '3d']);
  await expectText(page, 'Notices need HTTPS');
  await picture(page, 'days a move');
  assert.deepEqual(await page.evaluate(layoutFaults), []);
  // These would take an outage, or days, to come by.
  toPage({ ...bot.state, paused: true, move_by: { seat: 1, in_ms: 5 * HOUR_MS } });
  await expectText(page, 'The countdown is paused');
  await expectClocks(['5h', '3d']);
  toPage({ ...bot.state, status: 'over', turn: null, move_by: undefined, result: { winner: 2, reason: 'time', line: [] } });
  await expectStatus(page, /^Bo won on time: no move in 3 days$/);
});

test('the rows tell games apart and follow them, every tab counts those that wait, and Next game leads on', async (t) => {
  const server = await startServer(t, { args: ['--limit-exempt', 'none'] });
  await slowGame(t, server, KEY, 'Bo', '4', {});
  const cy = await slowGame(t, server, KEY, 'Cy', '445', { days: 3 });
  const di = await slowGame(t, server, KEY, 'Di', '12', { days: 1 });
  const page = await visit(t, null, NARROW);
  await giveKey(page, KEY);
  await page.addInitScript(() => (navigator.setAppBadge = async (count) => void (window.badge = count)));
  await page.goto(server.url);
  const [ofBo, ofCy] = ['Against BoYour turn · At move 2Resume', 'Against CyYour turn · 2 days 23 hours left · At move 4Resume'];
  await expectOwnGames(page, [ofCy, ofBo, 'Against DiThey have 23 hours 59 minutes left · At move 3Resume']);
  const discs = () => rows(page, 'Your games').first().locator('circle:not([fill="#fffaf0"])').evaluateAll((all) => all.map((disc) => Math.ceil(disc.cx.baseVal.value)).join(''));
  assert.equal(await discs(), '445');
  assert.equal(await page.locator('.board, .column, .tile, .player').count(), 0);
  await expectTitle(page, '(2) Connect Four');
  await picture(page, 'your games');

  const tab = await page.context().newPage();
  await tab.goto(`${server.url}/local`);
  await eventually(async () => assert.match(await tab.title(), /^\(2\) /));
  di.send('move', { column: 1 });
  await expectOwnGames(page, ['Against DiYour turn · 23 hours 59 minutes left · At move 4Resume', ofCy, ofBo]);
  assert.equal(await discs(), '112');
  assert.equal(await page.evaluate(() => window.badge), 3);
  await eventually(async () => assert.match(await tab.title(), /^\(3\) /));

  await rows(page, 'Your games').first().click();
  await expectTitle(page, '(3) ● Your turn · Connect Four');
  await expectAbsent(link(page, 'Next game'));
  await clickColumn(page, 1);
  await expectTitle(page, '(2) Di v Ada · Connect Four');
  await picture(page, 'next game');
  await link(page, 'Next game').press('Enter');
  await expectBoard(page, '445');
  assert.equal(roomOf(page), cy.room);
});

test('tabs share their questions, and a first game asks none and downloads nothing more', async (t) => {
  const { server, page, site } = await roughStage(t);
  await slowGame(t, server, KEY, 'Bo', '4', {});
  await giveKey(page, KEY);
  let asked = 0;
  page.context().on('response', (response) => (asked += response.url().endsWith('/api/me')));
  const tabs = [page, await page.context().newPage()];
  for (const tab of tabs) {
    await tab.goto(`${site}/local`);
    await eventually(async () => assert.match(await tab.title(), /^\(1\) /));
  }
  const tallyTime = (tab) => tab.evaluate(() => JSON.parse(localStorage['connect4.waiting']).at);
  const [before, since] = [asked, await tallyTime(page)];
  await soon(page, () => asked >= before + 3);
  assert.ok((await tallyTime(page)) - since > 25_000, 'each tab has asked for itself');

  const first = await againstBot(t, { server });
  await playBot(first.page, first.bot, '4455');
  const fetched = await first.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  assert.deepEqual(fetched.filter((url) => /api\/me|slow-|waiting-/.test(url)), []);
  assert.equal(await first.page.title(), '● Your turn · Connect Four');
});
