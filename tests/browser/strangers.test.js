// Every game between strangers starts or ends.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, clickColumn, expectAbsent, expectHeadings, expectStatus, expectText } from './support/page.js';
import { USUAL_CLOCK, againstBot, againstStranger, playBot, roomOf, rows, seek, waitingRooms } from './support/rooms.js';
import { startServer } from './support/server.js';

test('a first move is counted down, a game with none is called off, and one click finds another', async (t) => {
  const { server, page, bot } = await againstStranger(t, { server: await startServer(t, { args: ['--first-move-s', '4'] }) });
  await page.keyboard.press('4');
  await expectText(page, /Bo must move within [34]\ss, or the game is called off/);
  bot.close();
  await expectText(page, /Bo must move within [12]\ss/);
  await expectStatus(page, /^The game was called off$/);
  await expectHeadings(page, []);
  assert.equal(await page.getByText(/Replay|Analyse/).count(), 0);

  const cy = await connectBot(t, server, { type: 'quick', name: 'Cy', clock: USUAL_CLOCK });
  await button(page, 'Find another opponent').click();
  await expectStatus(page, /Cy's turn/);
  assert.equal(roomOf(page), cy.room);
  await page.goto(server.url);
  await eventually(async () => assert.deepEqual(await rows(page, 'Your games').locator('b').allTextContents(), ['Against Cy']));
});

test('Call off ends a game until both have moved, also a rematch with someone who has left', async (t) => {
  for (const meet of [againstStranger, againstBot]) {
    const { page, bot } = await meet(t);
    await button(page, 'Call off').waitFor();
    if (meet === againstStranger) await expectText(page, /Make your first move within \d+\ss/);
    await playBot(page, bot, '44');
    await expectAbsent(button(page, 'Call off'));
    await playBot(page, bot, RED_WINS);
    bot.send('restart');
    await button(page, 'Accept').waitFor();
    // A stranger's offer goes with them, so they leave just after it is accepted.
    if (meet === againstBot) bot.close();
    await button(page, 'Accept').click();
    await expectText(page, 'You are Player 2');
    bot.close();
    await expectText(page, 'Player 1, offline');
    await button(page, 'Call off').press('Enter');
    await expectStatus(page, /called off/);
    assert.deepEqual(await page.locator('.score').allTextContents(), ['Score: 0', 'Score: 1']);
  }
});

test('someone who does not move is warned, and can then be claimed against', async (t) => {
  const server = await startServer(t, { args: ['--grace-s', '1'] });
  const [ada, bo] = [await visit(t, server.url), await visit(t, server.url)];
  await seek(ada, 'Ada', 'No clock');
  await waitingRooms(server, 1);
  await seek(bo, 'Bo', 'No clock');
  for (const page of [ada, bo]) {
    await expectStatus(page, /Your turn/);
    await clickColumn(page, 4);
  }
  await expectText(ada, 'Bo can claim the win');
  await expectText(bo, 'Ada is taking very long to move');
  await button(bo, 'Claim the win').click();
  await expectStatus(bo, /^You won after the opponent stopped playing$/);
  await expectStatus(ada, /^Bo won after you stopped playing$/);
});

test('a private game with no clock waits for a friend who has closed the tab', async (t) => {
  const { page, bot } = await againstBot(t, { server: await startServer(t, { args: ['--grace-s', '1'] }) });
  assert.equal(bot.state.patient, true);
  await playBot(page, bot, '44');
  bot.close();
  await expectText(page, 'Player 2, offline');
  assert.equal(await page.getByText(/claim/i).count(), 0);
});
