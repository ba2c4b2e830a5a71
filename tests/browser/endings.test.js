import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { button, expectAbsent, expectHeadings, expectStatus, expectText } from './support/page.js';
import { againstBot, host, playBot, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

const clocks = (page) => page.locator('.clock').allTextContents();

test('resigning needs a confirmation', async (t) => {
  const { page, bot } = await againstBot(t);
  await button(page, 'Resign').click();
  await button(page, 'Keep playing').click();
  await playBot(page, bot, '44');
  await button(page, 'Resign').click();
  await button(page, 'Yes, resign').click();
  await expectHeadings(page, ['Player 2 Wins']);
  await expectStatus(page, /Bo won by resignation/);
});

test('a draw can be offered, withdrawn, declined and agreed', async (t) => {
  const { page, bot } = await againstBot(t);
  await button(page, 'Offer draw').click();
  await bot.until((state) => state.offer?.kind === 'draw');
  await button(page, 'Withdraw').click();
  await bot.until((state) => !state.offer);
  bot.send('draw');
  await expectText(page, 'Bo offers a draw');
  await button(page, 'Decline').click();
  await expectAbsent(button(page, 'Accept'));
  bot.send('draw');
  await button(page, 'Accept').click();
  await expectStatus(page, /tie, by agreement/);
  await expectHeadings(page, []);
});

test('once the opponent has gone a countdown runs, and stops when they return', async (t) => {
  const { server, page, bot } = await againstBot(t, { listed: true, server: await startServer(t, { args: ['--grace-s', '600'] }) });
  await playBot(page, bot, '44');
  bot.close();
  await expectText(page, 'Player 2, offline');
  const seconds = async () => Number((await page.getByRole('timer').textContent()).match(/in (\d+) s/)[1]);
  const first = await seconds();
  assert.ok(first <= 600);
  await eventually(async () => assert.ok((await seconds()) < first));
  assert.equal(await button(page, 'Claim the win').count(), 0);
  await connectBot(t, server, { type: 'join', room: bot.room, token: bot.token });
  await expectAbsent(page.getByRole('timer'));
});

test('after the grace time the game can be claimed', async (t) => {
  const { page, bot } = await againstBot(t, { listed: true, server: await startServer(t, { args: ['--grace-s', '1'] }) });
  await playBot(page, bot, '44');
  bot.close();
  await button(page, 'Claim the win').click();
  await expectHeadings(page, ['Player 1 Wins']);
  await expectStatus(page, /You won after the opponent stopped playing/);
});

test("clocks wait for both first moves, and ignore the device's date", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  await page.clock.install({ time: new Date('2001-01-01') });
  await page.goto(server.url);
  await page.getByLabel('Clock').selectOption('Custom');
  await page.getByLabel('Minutes each').fill('90');
  await page.getByLabel('Seconds per move').fill('7');
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page) });
  assert.deepEqual([bot.state.clock.initial_s, bot.state.clock.increment_s], [5400, 7]);
  await expectStatus(page, /Your turn/);
  await page.clock.fastForward('01:00');
  assert.deepEqual(await clocks(page), ['1:30:00', '1:30:00']);

  await playBot(page, bot, '44');
  await page.clock.setSystemTime(new Date('2050-01-01'));
  await page.clock.fastForward('40:00');
  assert.match((await clocks(page)).join(' '), /^(50:00|4\d:\d\d) 1:30:00$/);
});

test('a clock that runs out ends the game', async (t) => {
  const server = await startServer(t);
  const ada = await connectBot(t, server, { type: 'create', clock: { initial_s: 1, increment_s: 0 } });
  const page = await visit(t, `${server.url}/r/${ada.room}`);
  ada.follow('4');
  await button(page, 'Start').click();
  await expectStatus(page, /Your turn/);
  await page.keyboard.press('4');
  await expectStatus(page, /You won on time/);
  await expectHeadings(page, ['Player 2 Wins']);
  assert.deepEqual(await clocks(page), ['0:00.0', '0:01.0']);
});
