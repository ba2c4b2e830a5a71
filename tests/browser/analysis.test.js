import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible, expectInView, expectTouchable } from './support/access.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { RED_WINS, button, clickColumn, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { NARROW, picture } from './support/rough.js';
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
  await expectTexts(page.locator('.mistakes li'), ['1. Red threw away a win Column 3 draws']);
  assert.equal(new URL(page.url()).search, '?moves=3');
});

test('a finished game has its graph and mistakes, and another move can be tried and shared', async (t) => {
  const page = await openAnalysis(t, `?moves=${RED_WINS}`);
  await expectBoard(page, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);
  await page.locator('.graph[aria-busy=false]').waitFor();
  const bars = await page.locator('.plot div').evaluateAll((bars) => bars.map((bar) => bar.className));
  assert.deepEqual(bars, ['red', 'red', 'red slip', 'black slip', 'red', 'red', 'red', 'red current']);
  await expectAccessible(page);

  await page.getByRole('button', { name: /^4\. Black threw away a win Column 5 loses in 2$/ }).click();
  await expectText(page, /Column [36] wins in 19\./);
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

const mistakes = (page) => page.locator('.mistakes li');
/** The cells that carry a mark of this kind, as "column,row". */
const marked = (page, kind) =>
  page.locator(`.marks .${kind}`).evaluateAll((marks) => marks.map(({ style }) => `${style.gridColumnStart},${7 - style.gridRowStart}`));

test('a missed block and a much faster loss are named, and the threat is marked', async (t) => {
  const page = await openAnalysis(t, '?moves=4142434');
  await expectText(page, '6. Black missed a block');
  await page.getByRole('button', { name: /6\. Black missed a block/ }).click();
  await expectText(page, 'Red threatened four in column 4, but column 3 was played');
  await expectBoard(page, '41424');
  assert.deepEqual(await marked(page, 'threat'), ['4,4']);
  assert.deepEqual(await marked(page, 'lined'), ['4,1', '4,2', '4,3', '4,4']);
  assert.deepEqual(await marked(page, 'bad'), ['3,1']);
  await expectAccessible(page);

  await page.goto(new URL('?moves=4737&ply=3', page.url()).href);
  await expectText(page, /^Black made the loss much faster\. After column 7, Red plays column 2 and threatens four in both columns 1 and 5\./);
});

test('a missed win is named even where the game stays won, and nobody is blamed for one of two threats', async (t) => {
  const page = await openAnalysis(t, '?moves=445566137');
  await expectTexts(mistakes(page).locator('span:nth-child(2)'), ['3. Red threw away a win', '4. Black threw away a win', '7. Red missed a win']);
  await expectTexts(page.locator('.summary li'), ['Red 3 of 5 moves best, 2 mistakes', 'Black 3 of 4 moves best, 1 mistake']);
  await expectText(page, 'The game turned at move 4, when Black threw away a win.');
  await page.goto(new URL('?moves=445566137&ply=5', page.url()).href);
  await expectText(page, 'Red threatens four in columns 3 and 7. Only one can be blocked.');
});

test('the puzzles begin with the mistakes of my side, hide their answers, and judge mine', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/computer?moves=445566137&seat=1`);
  await link(page, 'Analyse').click();
  await expectText(page, '7. Red (you) missed a win');
  await expectText(page, 'The game turned');
  await expectStatus(page, /^Red \(you\) won/);
  await button(page, 'Solve as puzzles').click();
  await expectStatus(page, /Find a better move for Red/);
  await expectBoard(page, '44');
  assert.equal(await page.locator('.outcomes, .mistakes, .verdict, .marks .good').count(), 0);
  await expectAccessible(page);
  await clickColumn(page, 1);
  await expectStatus(page, /Not that one/);
  await button(page, 'Try again').click();
  await expectBoard(page, '44');
  await button(page, 'Show the answer').press('Enter');
  await expectText(page, 'Column 4 wins in 20.');
  await button(page, 'Next mistake').press('Enter');

  await expectBoard(page, '445566');
  await clickColumn(page, 2);
  await expectText(page, 'Red can make four in a row at once.');
  await page.keyboard.press('7');
  await expectStatus(page, /Correct/);
  await expectBoard(page, RED_WINS);
  await button(page, 'Back to the game').click();
  await expectBoard(page, '445566');
  await expectText(page, 'Red (you) missed a win.');
});

test('Play from here continues the position against the computer, and a reload keeps what followed', async (t) => {
  const page = await openAnalysis(t, '?moves=4142434&ply=5');
  await link(page, 'Play from here').click();
  await expectStatus(page, /Your turn/);
  await expectBoard(page, '41424');
  await clickColumn(page, 7);
  await expectBoard(page, '4142474');
  await page.reload();
  await expectBoard(page, '4142474');
});

test('tried moves are kept while stepping, and the keys work after a try or a click on the graph', async (t) => {
  const page = await openAnalysis(t, `?moves=${RED_WINS}&ply=2`);
  async function expectAfter(keys, moves) {
    for (const key of keys) await page.keyboard.press(key);
    await expectBoard(page, moves);
  }
  await button(page, 'Drop in column 1').click();
  await expectAfter(['2', '3', '7', 'ArrowLeft', 'ArrowLeft'], '4412');
  await page.reload();
  await expectBoard(page, '4412');
  await expectAfter(['Home'], '');
  await expectAfter(['End'], '441237');
  // The graph moves down as the findings above it come in.
  await page.locator('.graph[aria-busy=false]').waitFor();
  await page.locator('.plot div').nth(2).click({ force: true });
  await expectAfter(['ArrowRight'], '445');
  await expectAfter(['Home', '4'], '4');
  await button(page, 'Back to my moves').click();
  await expectBoard(page, '441237');
  assert.doesNotMatch(await page.locator('main').textContent(), /Player/);
});

test('on a phone, choosing a mistake brings the board and its lesson into view', async (t) => {
  const page = await openAnalysis(t, `?moves=${RED_WINS}`, PHONE);
  await expectText(page, 'The game turned');
  await mistakes(page).last().evaluate((entry) => entry.scrollIntoView());
  await mistakes(page).last().tap();
  await expectBoard(page, '445');
  assert.equal(await page.evaluate(() => scrollY), 0);
  await expectInView(page, '.board', '.lesson');
});

test('the puzzles come in any order, and outlast a reload, Back and Forward', async (t) => {
  const page = await openAnalysis(t, '?moves=445566137&ply=3', NARROW);
  await expectText(page, 'The game turned');
  await expectTexts(page.locator('.mistakes .hint'), ['Column 5 loses in 19', 'Column 5 loses in 2', 'Column 1 wins in 2']);
  await button(page, 'Solve as puzzles').tap();
  await button(page, 'Move 7').press('Enter');
  await expectBoard(page, '445566');
  await picture(page, 'a puzzle');
  // The focus is on the middle column.
  for (const key of ['ArrowLeft', 'Enter']) await page.keyboard.press(key);
  await expectStatus(page, /Correct/);
  await button(page, 'Next mistake').press('Enter');
  await expectBoard(page, '44');
  for (const returnToIt of [() => page.reload(), () => page.goBack().then(() => expectText(page, 'Black threw away a win.')).then(() => page.goForward())]) {
    await returnToIt();
    await expectStatus(page, /Find a better move for Red/);
    await page.getByRole('heading', { name: 'Puzzles: 1 of 3 done', exact: true }).waitFor();
    await expectBoard(page, '44');
  }
});

test('the best of seven losing columns looks best, and a tap on a dot of the graph shows its mistake', async (t) => {
  const page = await openAnalysis(t, '?moves=441373256241&ply=8', NARROW);
  await page.locator('.graph[aria-busy=false]').waitFor();
  await expectAbsent(page.locator('.outcomes .unknown').first());
  const [red, green, blue] = await page.locator('.outcomes .best.loses').first().evaluate((label) => getComputedStyle(label).backgroundColor.match(/\d+/g).map(Number));
  assert.ok(blue > red && blue > green);
  await picture(page, 'seven losing columns');
  await page.setViewportSize({ width: 320, height: 400 });
  await page.locator('.small-board').waitFor();
  assert.equal(await page.locator('.outcomes .best').first().evaluate((label) => getComputedStyle(label, '::before').content), '"L"');
  await picture(page, 'seven losing columns, on a small board');
  await page.locator('.plot .slip').last().tap({ force: true });
  await page.locator('.mistakes li:last-child [aria-current]').waitFor();
  await eventually(async () => assert.equal(await page.evaluate(() => scrollY), 0));
});

test('Play from here keeps the level of the last game, and the position can be played again', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/computer?level=hard&moves=4142434&seat=2`);
  await link(page, 'Analyse').click();
  await button(page, 'Previous move').press('Enter');
  await page.keyboard.press('ArrowLeft');
  await link(page, 'Play from here').press('Enter');
  await expectBoard(page, '41424');
  const level = page.getByLabel('Level');
  assert.equal(await level.inputValue(), 'hard');
  await level.press('ArrowUp');
  await page.keyboard.press('7');
  await expectBoard(page, '4142474');
  assert.equal(new URL(page.url()).search, '?level=medium&seat=2&moves=41424');
  await button(page, 'Play this position again').press('Enter');
  await expectBoard(page, '41424');
});
