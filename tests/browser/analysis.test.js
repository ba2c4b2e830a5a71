import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible, expectInView, expectTouchable } from './support/access.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { RED_WINS, button, clickColumn, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { startServer } from './support/server.js';

async function openAnalysis(t, query, options) {
  const server = await startServer(t);
  return visit(t, `${server.url}/analysis${query}`, options);
}

function expectTexts(locator, texts) {
  return eventually(async () => assert.deepEqual(await locator.allTextContents(), texts));
}

function expectOutcomes(page, outcomes) {
  const items = page.getByRole('list', { name: 'What each column leads to' }).getByRole('listitem');
  return expectTexts(items, outcomes.map((outcome, index) => `Column ${index + 1}: ${outcome}`));
}

test('the empty board shows the known values of the seven first moves, and discs extend the game', async (t) => {
  const page = await openAnalysis(t, '');
  await expectOutcomes(page, ['Loses in 20', 'Loses in 21', 'Draws', 'Wins in 21, best', 'Draws', 'Loses in 21', 'Loses in 20']);
  await expectText(page, 'Red wins in 21 with best play');
  await page.keyboard.press('3');
  await expectText(page, 'A draw with best play');
  await expectTexts(page.locator('.mistakes li'), ['1. Red threw away a win Column 3 draws; column 4 wins in 21']);
  assert.equal(new URL(page.url()).search, '?moves=3');
});

test('a finished game has its graph and mistakes, and another move can be tried and shared', async (t) => {
  const page = await openAnalysis(t, `?moves=${RED_WINS}`);
  await expectBoard(page, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);
  await page.locator('.graph[aria-busy=false]').waitFor();
  const bars = await page.locator('.plot div').evaluateAll((bars) => bars.map((bar) => bar.className));
  assert.deepEqual(bars, ['red', 'red', 'red', 'black slip', 'red slip', 'red', 'red', 'red current']);
  await expectAccessible(page);

  await page.getByRole('button', { name: /^4\. Black threw away a win Column 5 loses in 2; column [36] wins in 19$/ }).click();
  await expectBoard(page, '445');
  await clickColumn(page, 3);
  await expectText(page, 'Black wins in 18 with best play');
  assert.equal(new URL(page.url()).search, `?moves=${RED_WINS}&ply=3&try=3`);
  await page.reload();
  await expectBoard(page, '4453');
  await button(page, 'Back to the game').press('Enter');
  await expectBoard(page, '445');

  const slider = page.getByRole('slider', { name: 'Move' });
  await slider.press('ArrowRight');
  await expectBoard(page, '4455');
  await eventually(async () => assert.equal(await slider.getAttribute('aria-valuetext'), '4: Red wins in 2'));
  await page.locator('.plot div').nth(1).click({ force: true });
  await expectBoard(page, '4');
  await button(page, 'Last move').click();
  await expectBoard(page, RED_WINS);
});

test('results appear as they come, before the book does, and fit a phone', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null, PHONE);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.context().route('**/scores.bin', (route) => released.then(() => route.continue()));
  await page.goto(`${server.url}/analysis?moves=44444433557717`);
  await expectText(page, /^Solving: [1-9]\d* of 15$/);
  await expectText(page, 'Red wins in 1 with best play');
  release();
  await page.locator('.graph[aria-busy=false]').waitFor();
  await expectText(page, 'Column 4: full');
  await expectAccessible(page);
  await expectTouchable(page);
  await expectInView(page, '.board', '.outcomes', '[role=status]');
  await page.setViewportSize({ width: 640, height: 360 });
  await expectInView(page, '.board', '.outcomes', '[role=status]');
});

test('a link that is not a game says why', async (t) => {
  const page = await openAnalysis(t, '?moves=44<b>');
  await expectStatus(page, /move 3 is '<', not a column from 1 to 7/);
  await expectAccessible(page);
  for (const [query, problem] of [
    ['moves=1111111', /move 7 is illegal: column 1 is full/],
    [`moves=${RED_WINS}1`, /move 8 is illegal: the game is already over/],
    ['moves=44&ply=3', /ply is not a number from 0 to 2/],
    ['moves=44&ply=1&try=8', /move 2 is '8'/],
  ]) {
    await page.goto(new URL(`?${query}`, page.url()).href);
    await expectStatus(page, problem);
  }
  await link(page, 'Analyse from an empty board').click();
  await expectBoard(page, '');
  await expectAbsent(page.getByRole('slider'));
});
