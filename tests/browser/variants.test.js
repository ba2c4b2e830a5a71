// Other boards, PopOut, fair starts and takebacks, online.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible, expectInView, recordSpeech } from './support/access.js';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { enterBot } from './support/events.js';
import { button, column, expectAbsent, expectBoard, expectStatus, expectText, link } from './support/page.js';
import { USUAL_CLOCK, acceptInvite, againstBot, host, playBot, roomOf, rows, seek, waitingRooms } from './support/rooms.js';
import { NARROW, picture, roughStage, soon } from './support/rough.js';
import { startServer } from './support/server.js';

const LONG_NAME = 'W'.repeat(24);
const LARGE = { columns: 9, rows: 9, pop_out: false, start: 'swap' };
const FULL_4X4 = '1212343421214343';

const press = (page, name) => button(page, name).press('Enter');

test('Large is played on a narrow phone, and a swap over a dead link changes the seats once', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  const ada = await visit(t, server.url);
  await ada.getByLabel('Rules').selectOption('Large');
  await ada.getByLabel('Clock').selectOption('3 min + 2 s');
  await picture(ada, 'the start page with Large');
  await host(ada, LONG_NAME);
  await page.goto(`${site}/r/${roomOf(ada)}`);
  await expectText(page, '9 × 9, swap rule');
  await expectText(page, 'Player 2 may swap instead of moving');
  await picture(page, 'an invite to Large');
  await acceptInvite(page, 'Bo');
  await expectStatus(ada, /Your turn/);
  await ada.keyboard.press('9');
  await button(page, 'Swap').waitFor();
  assert.equal(await button(ada, 'Swap').count(), 0);
  await expectInView(page, '.board', '.prompt');
  await picture(page, 'a swap on a phone');

  relay.swallow();
  await press(page, 'Swap');
  await expectAbsent(button(page, 'Swap'));
  await soon(page, () => page.getByText('You are Player 1', { exact: true }).isVisible());
  await expectText(ada, 'Your opponent has swapped: you are now Player 2');
  assert.deepEqual(await ada.locator('.seat .name').allTextContents(), ['Bo', LONG_NAME]);
  assert.equal(await button(page, 'Take back').count(), 0);
  await ada.reload();
  await expectStatus(ada, /Your turn/);
  await ada.keyboard.press('1');
  await expectBoard(page, '91', '9x9');
  await page.getByRole('group', { name: 'Seat 1' }).locator('.clock.running').waitFor();
  await column(page, 8).tap();
  await expectBoard(ada, '918', '9x9');
  await expectAccessible(ada);
  await picture(ada, 'Large on a desktop');

  await press(ada, 'Resign');
  await press(ada, 'Yes, resign');
  await link(ada, 'Replay this game').press('Enter');
  await expectBoard(ada, '918', '9x9');
  for (const key of ['Home', 'ArrowRight']) await ada.keyboard.press(key);
  await expectStatus(ada, /^Bo swapped/);
  await ada.goto(`${server.url}/me`);
  await expectText(ada, '9 × 9, swap rule');
  assert.equal(await link(ada, 'Analyse').getAttribute('href'), '/analysis?moves=918&board=9x9&start=swap');
});

test('PopOut is found by quick match, a pop outlasts a dead link, and the next search keeps the rules', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  await page.addInitScript(recordSpeech);
  await page.goto(site);
  await page.getByLabel('Rules').selectOption('PopOut');
  await picture(page, 'the start page with PopOut');
  await seek(page, LONG_NAME);
  await expectText(page, '7 × 6 PopOut');
  const [{ room }] = await waitingRooms(server, 1);
  const watcher = await visit(t, server.url);
  await eventually(async () => assert.match(await rows(watcher, 'Public games').textContent(), /7\s×\s6 PopOut · 3 min/));
  const bot = await connectBot(t, server, { type: 'quick', name: 'Bo', clock: USUAL_CLOCK, rules: { pop_out: true } });
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, '4455');
  await press(page, 'Pop column 1');
  await expectText(page, 'Column 1 has no red disc at the bottom.');
  assert.equal(await button(page, 'Take back').count(), 0);
  await picture(page, 'PopOut on a phone');

  bot.follow('4455dd');
  relay.swallow();
  await button(page, 'Pop column 4').tap();
  await page.locator('.popping').waitFor();
  await expectBoard(page, '4455');
  await soon(page, () => bot.state.moves === '4455dd');
  await expectBoard(page, '4455dd');
  assert.ok((await page.evaluate(() => window.spoken)).includes('Bo popped black out of column 4.'));
  await watcher.goto(`${server.url}/r/${room}?watch`);
  await press(watcher, 'Previous move');
  await expectBoard(watcher, '4455d');
  await watcher.goto(`${server.url}/embed/${room}`);
  await expectBoard(watcher, '4455dd');

  bot.send('resign');
  await press(page, 'Find another opponent');
  await page.waitForURL('**/?seek=180-2&pop_out');
  assert.equal((await waitingRooms(server, 1))[0].rules.pop_out, true);
  await page.goto(`${site}/?seek=180-2&board=12x6`);
  await expectText(page, 'a board has 4 to 9 columns, not 12');
});

test('a host chooses any size and who goes first, and the mover calls the tie on a full board', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url, NARROW);
  await page.getByLabel('Rules').selectOption('Custom');
  await page.getByLabel('Opening').selectOption('balanced');
  for (const side of ['Columns', 'Rows']) await page.getByLabel(side).selectOption('4');
  assert.equal(await page.getByLabel('Opening').inputValue(), 'swap');
  await page.getByLabel('Opening').selectOption('empty');
  await page.getByLabel('PopOut').check();
  await page.getByLabel('Who goes first').selectOption('Your friend');
  await expectAccessible(page);
  await picture(page, 'the start page with Custom');
  await host(page, 'Ada');
  await page.getByRole('group', { name: 'Seat 2' }).getByText('You will be Player 2').waitFor();
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await expectText(page, /^You are Player 2$/);
  bot.follow(`${FULL_4X4}a`);
  for (let ply = 1; ply < FULL_4X4.length; ply += 2) {
    await expectBoard(page, FULL_4X4.slice(0, ply), '4x4');
    await page.keyboard.press(FULL_4X4[ply]);
  }
  await expectBoard(page, `${FULL_4X4}a`, '4x4');
  await press(page, 'Resign');
  await press(page, 'Yes, resign');
  await press(page, 'Restart');
  bot.follow(FULL_4X4);
  await bot.until((state) => state.offer);
  bot.send('restart');
  for (let ply = 0; ply < FULL_4X4.length; ply += 2) {
    await expectBoard(page, FULL_4X4.slice(0, ply), '4x4');
    await page.keyboard.press(FULL_4X4[ply]);
  }
  await button(page, 'Call a tie').waitFor();
  await picture(page, 'a full PopOut board');
  await press(page, 'Call a tie');
  await expectStatus(page, /tie: the board is full/);
});

test('a takeback is asked for, declined, accepted over a dead link, and followed by a spectator', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  await page.goto(site);
  await host(page, LONG_NAME);
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await expectStatus(page, /Your turn/);
  assert.equal(await button(page, 'Take back').count(), 0);
  await playBot(page, bot, '445566');
  bot.follow('');
  const watcher = await visit(t, `${server.url}/r/${roomOf(page)}?watch`);
  await press(watcher, 'Previous move');

  relay.swallow();
  await press(page, 'Take back');
  await soon(page, () => bot.state.offer?.kind === 'takeback');
  await expectText(page, 'You have asked to take back your last move and the reply to it.');
  bot.send('takeback');
  await expectText(page, 'The last two moves were taken back.');
  await Promise.all([page, watcher].map((each) => expectBoard(each, '4455')));
  await expectStatus(watcher, /turn/);

  bot.send('takeback');
  await expectText(page, 'Bo asks to take back their last move.');
  await picture(page, 'a takeback');
  await page.clock.runFor(1000);
  relay.swallowAnswers();
  await press(page, 'Accept');
  await bot.until((state) => state.moves === '445');
  bot.send('move', { column: 5 });
  await soon(page, async () => !(await button(page, 'Accept').count()));
  assert.doesNotMatch(await page.locator('.notices').textContent(), /nothing was agreed|no longer offers/);
  await bot.catchUp();
  assert.equal(bot.state.moves, '4455');

  bot.send('takeback');
  await press(page, 'Decline');
  await bot.until((state) => state.declined && state.moves === '4455');
});

test('there is no takeback in a public game', async (t) => {
  const { page, bot } = await againstBot(t, { listed: true });
  await playBot(page, bot, '44');
  assert.equal(await button(page, 'Take back').count(), 0);
});

test("a balanced opening is nobody's move", async (t) => {
  const server = await startServer(t);
  const bot = await connectBot(t, server, { type: 'create', rules: { start: 'balanced' }, first: 'guest' });
  const page = await visit(t, `${server.url}/r/${bot.room}`);
  await expectStatus(page, /^The host is waiting/);
  await acceptInvite(page, 'Bo');
  await bot.until((state) => state.opening);
  await expectBoard(page, bot.state.moves);
  await button(page, 'Call off').waitFor();
  assert.equal(await button(page, 'Take back').count(), 0);
});

test("an event's rules are chosen in its form, shown before entry, and drawn on the projector", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/organise`);
  await page.getByLabel('Rules').selectOption('Large');
  await press(page, 'Create the event');
  await button(page, 'Start the event').waitFor();
  const code = roomOf(page);
  const visitor = await visit(t, `${server.url}/e/${code}`, NARROW);
  await expectText(visitor, '9 × 9, swap rule');
  await press(visitor, 'How to play');
  await visitor.getByRole('dialog').getByText('one of the 9 columns').waitFor();
  const bots = [await enterBot(t, server, code, 'Ada'), await enterBot(t, server, code, 'Bo')];
  for (const bot of bots) bot.follow('99');
  await press(page, 'Start the event');
  // The page counts the entrants again first, and leaving it now would drop the order.
  await button(page, 'End early').waitFor();
  await page.goto(`${server.url}/e/${code}?projector`);
  await eventually(async () => assert.deepEqual([await page.locator('.tile').count(), await page.locator('.player').count()], [81, 2]));
  await eventually(() => assert.deepEqual(bots[0].state?.rules, LARGE));
  await picture(page, 'the projector with Large');
});

test('a replay steps back through pops, and names a tie by repetition', async (t) => {
  const server = await startServer(t);
  const { room } = await botGame(t, server, '12ab12ab', { rules: { columns: 5, rows: 4, pop_out: true } });
  const page = await visit(t, `${server.url}/r/${room}/1`);
  await expectStatus(page, /tie: the same position came up three times/);
  for (const moves of ['12ab12a', '12ab12']) {
    await page.keyboard.press('ArrowLeft');
    await expectBoard(page, moves, '5x4');
  }
});
