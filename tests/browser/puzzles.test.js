// The puzzle of the day, the series, and a player's own mistakes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible, expectInView, expectTouchable } from './support/access.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { RED_WINS, button, clickColumn, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { giveKey } from './support/players.js';
import { TWO_WAYS, gameAsBlack, playOut } from './support/puzzles.js';
import { NARROW } from './support/rough.js';
import { startServer } from './support/server.js';

const KEY = 'a'.repeat(22);
const MISSED_BLOCK = '4142434';
/** The first two lines of daily.txt. The days come round to them on 11 May 2026. */
const [MONDAY, TUESDAY] = ['1242574563445534', '351524543345167411352474775'];
/** What the series deals first, at the difficulties 1 to 3. */
const FIRST_DEALT = ['44536776735334', '3342246543356645565663', '445331344455334376551657771'];

const expectLevel = (page, level) => expectText(page, `Your level: ${level} of 10`);

test('the puzzle of the day is the same in every time zone, and its link outlasts the day', async (t) => {
  const server = await startServer(t);
  const [east, west] = await Promise.all(['Pacific/Kiritimati', 'America/Los_Angeles'].map(async (timezoneId) => {
    const page = await visit(t, null, { timezoneId });
    await page.clock.setFixedTime('2026-05-11T23:59:00Z');
    await page.goto(server.url);
    await link(page, 'Puzzles').click();
    await expectBoard(page, MONDAY);
    return page;
  }));
  await expectText(west, /11 May 2026.*5:00\sPM your time/);
  await expectText(west, 'Computed difficulty: 1 of 10');
  await button(east, 'Copy link').press('Enter');
  await east.goto(server.url);
  await east.getByLabel('Room code').press('ControlOrMeta+V');
  const shared = await east.getByLabel('Room code').inputValue();
  assert.equal(shared, `${server.url}/puzzles?day=2026-05-11`);

  await west.clock.setFixedTime('2026-05-12T00:00:00Z');
  await west.reload();
  await expectBoard(west, TUESDAY);
  await west.goto(`${shared}).`);
  await playOut(west, MONDAY, '322');
  await expectStatus(west, /^Solved!$/);
  await button(west, 'Next puzzle').press('Enter');
  await expectBoard(west, FIRST_DEALT[0]);
  await expectLevel(west, 1);

  await east.clock.setFixedTime('1970-01-01T00:00:01Z');
  await east.goto(`${server.url}/puzzles`);
  await expectStatus(east, /to move and win/);
});

test('a link that names no puzzle says why', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  for (const [query, cause] of [
    ['day=2026-02-30', /no date/],
    ['day=<b>', /no date/],
    ['day=9999-01-01', /still to come/],
    [`day=2020-01-01&moves=${TWO_WAYS}`, /more than one puzzle/],
    ['moves=', /moves are missing/],
    ['moves=4444444', /full/],
    ['board=9x7', /only one with puzzles/],
    [`moves=${TWO_WAYS.slice(0, -1)}`, /none of the puzzles/],
  ]) {
    await page.goto(`${server.url}/puzzles?${query}`);
    await expectStatus(page, cause);
    await expectHeadings(page, ['Not a puzzle']);
  }
  await link(page, 'Today').click();
  await expectStatus(page, /to move and win/);
});

test('a slower win counts as correct, is played out against best defence, and outlasts a reload', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/puzzles?moves=${TWO_WAYS}`, { reducedMotion: 'no-preference' });
  await playOut(page, TWO_WAYS, '77');
  await expectStatus(page, /Correct, but slower/);
  await button(page, 'Take it back').press('Enter');
  assert.equal(await page.locator('.drops :focus').count(), 1);
  await playOut(page, TWO_WAYS, '77');
  await page.reload();
  await playOut(page, `${TWO_WAYS}77`, '556');
  await expectStatus(page, /^Solved!$/);
  await expectText(page, /You won in 3.*The quickest win takes 2\./);
});

test('on a phone, a miss shows its refutation to the end, and the answer can be played', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/puzzles?moves=${TWO_WAYS}`, NARROW);
  await expectStatus(page, /Red to move and win/);
  assert.equal(await page.locator('.outcomes, .idea, .marks .good, a[href^="/analysis"]').count(), 0);
  await playOut(page, TWO_WAYS, '16');
  await expectText(page, 'Column 1 loses in 2: Black answers in column 6, and wins by a double threat.');
  await expectInView(page, '.board', '.lesson');
  await expectAccessible(page);
  await button(page, 'Last move').press('Enter');
  await expectBoard(page, `${TWO_WAYS}1667`);
  assert.equal(await page.getByRole('heading', { name: /Wins/ }).count(), 0);
  await button(page, 'Show the answer').press('Enter');
  await expectText(page, 'Column 5 wins in 2.');
  await playOut(page, TWO_WAYS, '556');
  await expectStatus(page, /Solved! Not at the first try/);
  // Seven drop buttons of full size need a wider phone.
  await page.setViewportSize(PHONE.viewport);
  await eventually(() => expectTouchable(page));

  await page.goto(`${server.url}/puzzles?moves=434456532335566`);
  await playOut(page, '434456532335566', '64');
  await expectText(page, 'Column 6 only draws: Red answers in column 4.');
});

test('each idea is named where it decides the game, and none where it does not', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  for (const [from, line, story] of [
    ['44536776735334', '767', 'by a double threat: Red threatened four in columns 6 and 7'],
    ['2414621534435357553', '122', 'by a stacked threat: Black threatened four in rows 3 and 4 of column 2'],
    ['6734234322433445224362577566555111117', '17766', 'by odd and even rows: only column 6 was left, so Black got its even rows'],
    ['3444432353356543475751577117117', '166', 'by zugzwang: Red had to move, and Black could make four on top in both columns 2 and 6'],
    // Nothing is threatened here either, but a pass would not have saved the game.
    ['2444324232244332531737777555565', '711', /^You won in 2\.$/],
  ]) {
    await page.goto(`${server.url}/puzzles?moves=${from}`);
    await playOut(page, from, line);
    await expectText(page, story);
  }
});

test('the series rises with solutions and falls with a miss, and no puzzle counts twice', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/puzzles?series`);
  await playOut(page, FIRST_DEALT[0], '767');
  await expectLevel(page, 2);
  await button(page, 'Next puzzle').press('Enter');
  await playOut(page, FIRST_DEALT[1], '44522');
  await expectLevel(page, 3);
  await page.goBack();
  await expectBoard(page, `${FIRST_DEALT[0]}767`);
  await page.goto(`${server.url}/puzzles?moves=${FIRST_DEALT[1]}`);
  await playOut(page, FIRST_DEALT[1], '44522');
  await expectLevel(page, 3);

  await link(page, 'Series').click();
  await playOut(page, FIRST_DEALT[2], '66');
  await expectLevel(page, 2);
  await button(page, 'Next puzzle').press('Enter');
  await expectText(page, 'Computed difficulty: 2 of 10');
  assert.ok(!FIRST_DEALT.includes(new URL(page.url()).searchParams.get('moves')));
});

test('a collection that does not arrive is reported, and can be tried again', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  await page.route('**/series.txt', (route) => route.abort(), { times: 1 });
  await page.goto(`${server.url}/puzzles`);
  await expectText(page, 'The puzzles could not be loaded');
  await button(page, 'Try again').click();
  await expectStatus(page, /to move and win/);
});

test('/me counts the best moves of finished classic games, and their mistakes can be practised', async (t) => {
  const server = await startServer(t, { args: ['--limit-exempt', 'none'] });
  const page = await visit(t, null);
  await giveKey(page, KEY);
  await page.goto(`${server.url}/puzzles?mistakes`);
  await expectStatus(page, /nothing to practise yet/);
  await gameAsBlack(t, server, KEY, MISSED_BLOCK);
  await gameAsBlack(t, server, KEY, MISSED_BLOCK, { rules: { columns: 8, rows: 7 } });
  const inPlay = await gameAsBlack(t, server, KEY, RED_WINS.slice(0, -1));
  const fetched = [];
  page.context().on('request', (request) => fetched.push(request.url()));
  await page.goto(`${server.url}/me`);
  await button(page, 'Check my games').waitFor();
  assert.deepEqual(fetched.filter((url) => /engine|review/.test(url)), []);
  await button(page, 'Check my games').click();
  await expectText(page, '0% of your moves were best: 0 of 3, in 1 checked game.');

  inPlay.follow(RED_WINS);
  await inPlay.until((state) => state.result);
  await button(page, 'Check new games').click();
  await expectText(page, '33% of your moves were best: 2 of 6, in 2 checked games.');
  await page.getByRole('img', { name: /^Your share of best moves: from 0% on .* to 33% on / }).waitFor();
  await expectAccessible(page);

  await link(page, 'Practise your mistakes').click();
  await expectText(page, 'Mistakes: 0 of 2 practised');
  await playOut(page, '445', '6');
  await expectStatus(page, /Correct/);
  await page.reload();
  await expectBoard(page, '4456');
  await button(page, 'Next mistake').press('Enter');
  await playOut(page, '41424', '74');
  await expectText(page, 'Column 7 loses in 1: Red makes four in column 4.');
  await clickColumn(page, 4);
  await expectText(page, 'Column 4 is a best move.');
  await expectText(page, 'Mistakes: 2 of 2 practised');

  await page.goto(`${server.url}/me`);
  await button(page, 'Erase me').click();
  await button(page, 'Yes, erase everything').click();
  await expectHeadings(page, ['You have been erased']);
  await page.goto(`${server.url}/puzzles?mistakes`);
  await expectStatus(page, /nothing to practise yet/);
});

test('the puzzles are fetched only once they are opened, and then work with no server', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  const kept = () => page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url).join(' '));
  await giveKey(page, KEY);
  await gameAsBlack(t, server, KEY, MISSED_BLOCK);
  await page.goto(`${server.loopbackUrl}/local`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await eventually(async () => assert.match(await kept(), /:\d+\/analysis\b/));
  assert.doesNotMatch(await kept(), /puzzles/);

  await page.goto(`${server.loopbackUrl}/puzzles?mistakes`);
  await expectBoard(page, '41424');
  await eventually(async () => assert.match(await kept(), /:\d+\/puzzles\b/));
  await server.stop();
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  await page.goto(`${server.loopbackUrl}/puzzles?series`);
  await playOut(page, FIRST_DEALT[0], '767');
  await expectStatus(page, /^Solved!$/);
  await link(page, 'Today').click();
  await expectText(page, 'Puzzle of the day');
  await link(page, 'Your mistakes').click();
  await playOut(page, '41424', '4');
  await expectStatus(page, /Correct/);
  await expectText(page, 'Your latest games may be missing.');
});
