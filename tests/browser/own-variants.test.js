// Other boards, PopOut and fair starts on one device, against the computer and in the analysis.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible } from './support/access.js';
import { eventually, visit } from './support/browser.js';
import { button, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { NARROW, picture } from './support/rough.js';
import { startServer } from './support/server.js';

async function open(t, path, options) {
  const server = await startServer(t);
  return visit(t, server.url + path, options);
}

async function type(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const movesOf = (page) => page.evaluate(() => history.state?.moves ?? '');
const expectPly = (page, ply) => eventually(async () => assert.equal((await movesOf(page)).length, ply));

test('PopOut on one device is played by keyboard, with its buttons below the columns', async (t) => {
  const page = await open(t, '/');
  await page.getByRole('radio', { name: 'One device' }).check();
  await page.getByLabel('Rules').selectOption('PopOut');
  await button(page, 'Start').click();
  await page.waitForURL('**/local?pop_out');
  await expectBoard(page, '');
  await type(page, '44');
  // Drops wait for the rules to arrive, and only a disc that is shown can be popped.
  await expectBoard(page, '44');
  await type(page, ['ArrowDown', 'Enter', 'd']);
  await expectBoard(page, '44dd');
  const [board, pop] = [await page.locator('.board').boundingBox(), await button(page, 'Pop column 1').boundingBox()];
  assert.ok(pop.y >= board.y + board.height);
  await type(page, '44dd');
  await expectStatus(page, /tie: the same position/);

  await page.goto(new URL('?board=9x4&pop_out&moves=99162738', page.url()).href);
  await expectBoard(page, '99162738', '9x4');
  await page.keyboard.press('i');
  await expectHeadings(page, ['Player 2 Wins']);
  assert.equal(await link(page, 'Analyse').getAttribute('href'), '/analysis?moves=99162738i&board=9x4&pop_out');
  await picture(page, 'PopOut on a desktop');

  await page.goto(new URL('?board=4x4&pop_out&moves=1212343421214343', page.url()).href);
  await button(page, 'Call a tie').press('Enter');
  await page.reload();
  await expectStatus(page, /tie: the board is full/);
});

test('one device has the swap, and plays a balanced opening from both sides', async (t) => {
  const page = await open(t, '/local?board=9x9&start=swap');
  await page.keyboard.press('5');
  await button(page, 'Swap').press('Enter');
  await page.reload();
  await expectBoard(page, '5', '9x9');
  assert.equal(await button(page, 'Swap').count(), 0);

  await page.goto(new URL('?start=balanced', page.url()).href);
  await expectPly(page, 6);
  const opening = await movesOf(page);
  for (const isSame of [true, false]) {
    while (!(await button(page, 'Restart').count())) await type(page, '1234567');
    assert.match(await link(page, 'Analyse').getAttribute('href'), /&start=balanced&opening=6$/);
    await button(page, 'Restart').press('Enter');
    await expectPly(page, 6);
    assert.equal((await movesOf(page)) === opening, isSame);
  }
});

test('the computer swaps a winning first disc, and Undo leaves that disc and an opening alone', async (t) => {
  const page = await open(t, '/computer?level=perfect&start=swap');
  await expectBoard(page, '');
  await page.keyboard.press('4');
  await expectText(page, 'The computer has swapped');
  await page.reload();
  await expectStatus(page, /Your turn/);
  assert.deepEqual(await page.locator('.seat .name').allTextContents(), ['Computer', 'You']);
  await page.keyboard.press('1');
  await expectPly(page, 3);
  for (let presses = 0; presses < 2; presses++) await button(page, 'Undo').press('Enter');
  await expectBoard(page, '4');

  await page.goto(new URL('?level=easy&start=balanced', page.url()).href);
  await expectPly(page, 6);
  const opening = await movesOf(page);
  assert.equal(await button(page, 'Undo').getAttribute('aria-disabled'), 'true');
  await page.getByLabel('You go').selectOption('Second');
  await expectPly(page, 7);
  assert.ok((await movesOf(page)).startsWith(opening));
});

test('on Large the top level is Strongest, and a hint says that it is an estimate', async (t) => {
  const page = await open(t, '/', NARROW);
  await page.getByRole('radio', { name: 'The computer' }).check();
  await page.getByLabel('Rules').selectOption('Large');
  await page.getByLabel('Level').selectOption('Strongest');
  await page.getByLabel('You go').selectOption('Second');
  await picture(page, 'the start page with the computer');
  await button(page, 'Start').click();
  await button(page, 'Swap').waitFor();
  assert.equal(await page.locator('.seat .note').first().textContent(), 'Strongest');
  await button(page, 'Hint').press('Enter');
  await expectText(page, /^(Column \d|A swap) looks best. That is an estimate.$/);
  await picture(page, 'a hint on Large');
  await page.getByLabel('Level').selectOption('Medium');
  await button(page, 'Swap').press('Enter');
  await expectPly(page, 2);
  await expectStatus(page, /Your turn/);
});

test('the computer pops to win', async (t) => {
  const page = await open(t, '/computer?level=medium&seat=2&pop_out&moves=4223344114');
  await expectBoard(page, '4223344114d');
});

test('the analysis of a small board is exact', async (t) => {
  const page = await open(t, '/analysis?board=5x4&moves=3');
  await expectText(page, 'A draw with best play');
  await expectText(page, 'With best play it was a draw throughout.');
  await expectAbsent(page.locator('.outcomes .unknown').first());
  assert.equal(await page.locator('.estimate').count(), 0);
});

test('on a large board the analysis marks its estimates, and is sure only of what is proved', async (t) => {
  const page = await open(t, '/analysis?board=9x9&moves=5152535&ply=5', NARROW);
  await expectText(page, 'Black missed a block. Red threatened four in column 5');
  await expectText(page, /^Estimate: /);
  await page.locator('.graph[aria-busy=false]').waitFor();
  await expectText(page, 'Where the game turned is not proved');
  assert.match(await page.locator('.outcomes .estimate').textContent(), /^Column 5: About .*, an estimate$/);
  assert.equal(await page.locator('.outcomes .best').count(), 0);
  assert.doesNotMatch(await page.locator('.mistakes').textContent(), /threw away/);
  await picture(page, 'an analysis of 9x9');
  await button(page, 'Solve as puzzles').press('Enter');
  await page.keyboard.press('5');
  await expectText(page, 'Column 5 does not lose at once.');
  assert.equal(new URL(page.url()).search, '?moves=5152535&board=9x9&ply=5&puzzle=6');
});

test('the analysis values pops, and names one that makes four for the opponent', async (t) => {
  const page = await open(t, '/analysis?board=9x4&pop_out&moves=99161738i&ply=8');
  await expectText(page, 'Popping column 9: Loses now');
  await expectText(page, 'Red made four for the opponent. Popping column 9 loses at once.');
  await expectAccessible(page);
  await picture(page, 'an analysis of PopOut');
});
