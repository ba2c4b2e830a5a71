import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible, expectInView, expectTouchable, recordSpeech } from './support/access.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { TIE, button, clickColumn, column, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { startServer } from './support/server.js';

/** Opens the page with a fixed seed, as if `moves` had been played before a reload. */
async function openComputer(t, query, { moves = '', ...options } = {}) {
  const server = await startServer(t);
  const page = await visit(t, null, options);
  await page.addInitScript((moves) => {
    Math.random = () => 0.5;
    if (!history.state) history.replaceState({ moves }, '');
  }, moves);
  const books = [];
  page.context().on('request', (request) => request.url().endsWith('.bin') && books.push(request.url().split('/').at(-1)));
  await options.before?.(page);
  await page.goto(`${server.url}/computer?${query}`);
  return { page, books };
}

/** Waits for this many discs, checks the exact board, and gives the moves. */
async function expectDiscs(page, count) {
  await eventually(async () => assert.equal(await page.locator('.player').count(), count));
  const moves = await page.evaluate(() => history.state.moves);
  await expectBoard(page, moves);
  return moves;
}

test('the computer answers with no book, and a double click, a reload, Undo and Reset do their part', async (t) => {
  const { page, books } = await openComputer(t, 'level=medium&seat=1');
  await expectStatus(page, /Your turn/);
  const box = await column(page, 4).boundingBox();
  await page.mouse.click(box.x + 20, box.y + 20);
  const first = await expectDiscs(page, 2);
  // The second half of a double click, after the answer has come.
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expectBoard(page, first);
  await clickColumn(page, 1);
  const second = await expectDiscs(page, 4);
  assert.equal(second.slice(0, 3), `${first}1`);

  await page.reload();
  await expectBoard(page, second);
  await button(page, 'Undo').click();
  await expectBoard(page, first);
  await button(page, 'Reset').click();
  await clickColumn(page, 4);
  await expectBoard(page, '');
  await button(page, 'Start').click();
  await clickColumn(page, 4);
  await expectDiscs(page, 2);
  assert.deepEqual(books, []);
});

test('perfect opens in the middle from its own book, and wins a game played by keyboard', async (t) => {
  const { page, books } = await openComputer(t, 'level=perfect&seat=2', { init: recordSpeech });
  await expectBoard(page, '4');
  assert.equal(await button(page, 'Undo').getAttribute('aria-disabled'), 'true');
  let moves = '4';
  while (!(await page.locator('h1').count())) {
    await page.keyboard.press([...'1726354'].find((digit) => moves.split(digit).length <= 6));
    moves = await expectDiscs(page, moves.length + 2);
  }
  await expectHeadings(page, ['Player 1 Wins']);
  assert.equal(await link(page, 'Analyse').getAttribute('href'), `/analysis?moves=${moves}`);
  assert.deepEqual(books, ['moves.bin']);
  const spoken = await page.evaluate(() => window.spoken);
  assert.equal(spoken.filter((line) => line.includes(' dropped ')).length, moves.length);
  assert.equal(spoken.filter((line) => line === 'Computer won with four in a row').length, 1);

  await button(page, 'Restart').press('Enter');
  await expectBoard(page, '4');
  await expectHeadings(page, []);
  assert.match(await page.evaluate(() => document.activeElement.ariaLabel), /^Drop in column/);
});

test('on a phone, a hint names the winning move, and the win can be undone', async (t) => {
  const { page } = await openComputer(t, 'level=easy&seat=1', { moves: '4455', ...PHONE });
  await button(page, 'Hint').tap();
  await expectText(page, /^Column [36] wins in 2$/);
  await expectAccessible(page);
  await expectTouchable(page);
  await expectInView(page, '.board', '[role=status]', '.advice p');
  await column(page, 3).tap();
  const moves = await expectDiscs(page, 6);
  await expectAbsent(page.getByText('wins in 2'));
  await column(page, moves.endsWith('2') ? 6 : 2).tap();
  await expectHeadings(page, ['Player 1 Wins']);
  await expectAccessible(page);
  await page.setViewportSize({ width: 640, height: 360 });
  await expectInView(page, '.board', '[role=status]');
  await button(page, 'Undo').tap();
  await expectBoard(page, moves);
  await expectAbsent(button(page, 'Restart'));
});

test('a full board is a tie, and the settings are checked and kept in the address', async (t) => {
  const { page } = await openComputer(t, 'level=<b>expert</b>', { moves: TIE.slice(0, -1) });
  await expectText(page, 'The level in this link is none of easy, medium, hard, perfect, so it is medium.');
  await expectStatus(page, /tie/);
  await expectHeadings(page, []);
  await page.getByLabel('Level').selectOption('hard');
  await expectBoard(page, TIE);
  await page.getByLabel('You go').selectOption('Second');
  const moves = await expectDiscs(page, 1);
  await page.reload();
  await expectBoard(page, moves);
  assert.equal(new URL(page.url()).search, '?level=hard&seat=2');
});

test('a book that cannot be fetched is reported, and the game goes on after a retry', async (t) => {
  const before = (page) => page.context().route('**/moves.bin', (route) => route.abort(), { times: 1 });
  const { page } = await openComputer(t, 'level=perfect&seat=2', { before });
  await expectText(page, 'The engine could not be loaded');
  await clickColumn(page, 1);
  await expectBoard(page, '');
  await button(page, 'Try again').click();
  await expectBoard(page, '4');
  await expectAbsent(button(page, 'Try again'));
});

test('the worker drops a long search when it is asked something else', async (t) => {
  const { page } = await openComputer(t, 'level=easy');
  const reply = await page.evaluate(async () => {
    const worker = new Worker(new URL('engine-worker.js', document.querySelector('script').src), { type: 'module' });
    const rules = { columns: 7, rows: 6, pop_out: false, start: 'empty' };
    const ask = (id, moves) => worker.postMessage({ id, rules, question: { want: 'value', moves } });
    const next = () => new Promise((resolve, onerror) => Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror }));
    ask(1, '4455667');
    await next();
    // This takes many slices. Left running, the first of the two would be answered first.
    ask(2, '311113447');
    ask(3, '311113447');
    return next();
  });
  assert.deepEqual(reply, { id: 3, answer: { score: 1000 - 16, isEstimate: false } });
});

test('Undo stops at the empty board of a new game, and a hint says when nothing helps', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/computer?moves=41516`);
  await button(page, 'Hint').click();
  await expectText(page, 'The computer threatens four in columns 3 and 7. You cannot stop both.');
  await page.keyboard.press('3');
  await expectBoard(page, '4151637');
  assert.equal(await page.locator('.drops :focus-visible').evaluate((drop) => getComputedStyle(drop).outlineStyle), 'none');
  await button(page, 'Restart').press('Enter');
  await page.waitForFunction(() => document.querySelectorAll('.player').length === 1);
  await page.keyboard.press('4');
  await page.waitForFunction(() => document.querySelectorAll('.player').length === 3);
  for (let presses = 0; presses < 4; presses++) await button(page, 'Undo').press('Enter');
  assert.equal(await page.locator('.player').count(), 1);
  await button(page, 'Bring back the last game').press('Enter');
  await expectBoard(page, '4151637');
});
