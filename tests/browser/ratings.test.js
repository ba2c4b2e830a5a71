// Rated games, ratings over time and the leaderboards, on a narrow phone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible } from './support/access.js';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { layoutFaults } from './support/layout.js';
import { RED_WINS, button, expectAbsent, expectStatus, expectText, link } from './support/page.js';
import { giveKey } from './support/players.js';
import { keyFor, playRated, rankedClub } from './support/ratings.js';
import { USUAL_CLOCK, host, play, roomOf, rows, seek, waitingRooms } from './support/rooms.js';
import { picture, roughStage, soon } from './support/rough.js';
import { startServer } from './support/server.js';

const PHONE = { viewport: { width: 320, height: 568 } };
const LONG_NAME = 'W'.repeat(24);
const CLUB = ['Ada', LONG_NAME, '<b>Cy</b>', 'مريم', 'Eve', 'Flo'];

const expectRatings = (page, texts) => eventually(async () => assert.deepEqual(await page.locator('.seat .rating').allTextContents(), texts.map((text) => ` Rating: ${text}`)));

async function look(page, name) {
  await picture(page, name);
  assert.deepEqual(await page.evaluate(layoutFaults), []);
}

test('both see that a game is rated before they sit down, and the cards show what it does', async (t) => {
  const { server, page: ada, site } = await roughStage(t);
  await ada.goto(site);
  await ada.getByLabel('Rated').check();
  await ada.getByLabel('Clock').selectOption('5 min + 5 s');
  await look(ada, 'the start page, with Rated');
  await host(ada, 'Ada');
  await expectRatings(ada, ['1500?']);
  assert.equal(await button(ada, 'Take the other seat in this tab').count(), 0);

  const address = `${server.url}/r/${roomOf(ada)}`;
  const bo = await visit(t, address, PHONE);
  await expectText(bo, 'This game is rated');
  await look(bo, 'a rated invite');
  await bo.getByLabel('Your name').fill(LONG_NAME);
  await button(bo, 'Start').click();
  await expectRatings(bo, ['1500?', '1500?']);
  await play([ada, bo], RED_WINS.slice(0, 4));
  const spectator = await visit(t, `${address}?watch`);
  await expectRatings(spectator, ['1500?', '1500?']);
  await spectator.keyboard.press('ArrowLeft');
  for (const page of [ada, bo, spectator]) {
    assert.equal(await page.locator('a[href*="analysis"], a[href*="computer"], a[href*="puzzles"]').count(), 0);
    assert.equal(await page.getByRole('button', { name: /Reset|Take back|Hint/ }).count(), 0);
  }
  await spectator.close();
  await play([ada, bo], RED_WINS, 4);
  await expectRatings(bo, ['1662? +162', '1338? −162']);
  await link(bo, 'Analyse').waitFor();
  await look(bo, 'a rated result');

  await bo.goto(`${address}/1`);
  await expectRatings(bo, ['1662? +162', '1338? −162']);
  await button(bo, 'Challenge').click();
  assert.ok(await bo.getByLabel('Rated').isChecked());
  await button(bo, 'Send the challenge').press('Enter');
  await expectRatings(bo, ['1338?']);
  await ada.goto(`${site}/me`);
  await ada.getByRole('group', { name: /challenges you/ }).getByText('Rated').waitFor();
  await expectText(ada, '1662? after 1 game');
});

test('a rated search lasts through a reload, and a rated room of bots can only be watched', async (t) => {
  const server = await startServer(t);
  const hal = await connectBot(t, server, { hello: { key: keyFor('Hal'), bot: true }, type: 'quick', name: 'Hal', clock: USUAL_CLOCK, rated: true });
  const page = await visit(t, `${server.url}/r/${hal.room}`);
  await expectText(page, 'This rated game is for bots');
  assert.equal(await button(page, 'Start').count(), 0);
  await page.goto(server.url);
  await eventually(async () => assert.match(await rows(page, 'Public games').textContent(), /Hal \(1500\?\)Rated.*Watch/));
  await page.getByLabel('Rated').check();
  await seek(page, 'Ada');
  await expectText(page, 'also chooses Rated and');
  await page.reload();
  await expectText(page, 'also chooses Rated and');
  await waitingRooms(server, 2);
  await connectBot(t, server, { hello: { key: keyFor('Bo') }, type: 'quick', clock: USUAL_CLOCK, rated: true });
  await expectStatus(page, /turn/);
  await expectRatings(page, ['1500?', '1500?']);
});

test('a player sees their ratings over time, and joins and leaves the leaderboards', async (t) => {
  const server = await startServer(t);
  await rankedClub(t, server, CLUB, CLUB.slice(1, 5));
  await playRated(t, server, CLUB, 1, { rules: { pop_out: true } });
  const page = await visit(t, 'about:blank', PHONE);
  await giveKey(page, keyFor('Ada'));
  await page.goto(`${server.url}/me`);
  await page.getByRole('img', { name: /^Your rating on 7.×.6: from/ }).waitFor();
  await expectText(page, 'no longer provisional');
  await look(page, 'ratings over time');
  await link(page, 'Leaderboards').click();

  const names = () => page.getByRole('rowheader').allTextContents();
  await expectText(page, /You would be number \d if you joined/);
  assert.deepEqual((await names()).sort(), CLUB.slice(1, 5).sort());
  await look(page, 'a leaderboard');
  await button(page, 'Join the leaderboards').click();
  const own = page.getByRole('row', { name: /Ada \(you\)/ });
  await expectText(page, `You are number ${await own.getByRole('cell').first().textContent()}.`);
  await look(page, 'a leaderboard, joined');
  await expectAccessible(page);

  await page.getByLabel('PopOut').check();
  await expectText(page, 'Nobody is ranked here yet');
  await page.reload();
  await expectText(page, 'Your rating is 1662?, after 1 game.');
  await page.getByLabel('PopOut').uncheck();
  await own.waitFor();
  await button(page, 'Leave the leaderboards').press('Enter');
  await button(page, 'Join the leaderboards').waitFor();
  await expectAbsent(own);
});

test('the leaderboards name what is wrong with a link, and wait for a dead one', async (t) => {
  const { relay, page, site } = await roughStage(t);
  await page.goto(`${site}/leaders?board=3x6`);
  await expectText(page, 'a board has 4 to 9 columns');
  await expectText(page, 'You have no rating here');
  await button(page, 'Join the leaderboards').press('Enter');
  await expectText(page, 'Type the name');
  relay.hang();
  await page.getByLabel('Board', { exact: true }).selectOption('9x9');
  await soon(page, () => page.getByText('Trying again').isVisible());
  relay.mend();
  await soon(page, () => page.getByText('Nobody is ranked here yet').isVisible());
});
