import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame } from './support/bot.js';
import { visit } from './support/browser.js';
import { RED_WINS, button, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { startServer } from './support/server.js';

test('a replay is stepped through by buttons and keys, and its moves are copied', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS);
  const page = await visit(t, `${server.loopbackUrl}/r/${room}`, { permissions: ['clipboard-read', 'clipboard-write'] });
  await link(page, 'Replay this game').click();
  await page.waitForURL(`**/r/${room}/1`);
  await expectBoard(page, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);
  await expectStatus(page, /Ada won/);
  assert.equal(await link(page, 'Analyse').getAttribute('href'), `/analysis?moves=${RED_WINS}`);

  for (const [name, ply] of [['Previous move', 6], ['First move', 0], ['Previous move', 0], ['Next move', 1], ['Last move', 7]]) {
    await button(page, name).click();
    await expectBoard(page, RED_WINS.slice(0, ply));
  }
  for (const [key, ply] of [['ArrowRight', 7], ['Home', 0], ['ArrowRight', 1], ['End', 7], ['ArrowLeft', 6]]) {
    await page.keyboard.press(key);
    await expectBoard(page, RED_WINS.slice(0, ply));
  }
  await expectHeadings(page, []);
  await button(page, 'Copy moves').click();
  await expectText(page, 'Moves copied');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), RED_WINS);
});

test("a replay's cards quote a name that could be taken for the reader", async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, RED_WINS, { name: 'You' });
  const page = await visit(t, `${server.url}/r/${room}/1`);
  await expectStatus(page, /^Player 1 won/);
  assert.deepEqual(await page.locator('.seat .name').allTextContents(), ['“You”', 'Bo']);
});

test('a spectator who steps back is not pulled forward, and can return to live', async (t) => {
  const server = await startServer(t);
  const { room, playTo } = await botGame(t, server, '445');
  const page = await visit(t, `${server.url}/r/${room}?watch`);
  await expectBoard(page, '445');
  await page.keyboard.press('ArrowLeft');
  await playTo('44556');
  await expectText(page, '2 / 5');
  await expectBoard(page, '44');
  await expectStatus(page, /^Looking back at move 2$/);
  await button(page, 'Back to live').click();
  await expectAbsent(button(page, 'Back to live'));
  await playTo(RED_WINS);
  await expectBoard(page, RED_WINS);
});
