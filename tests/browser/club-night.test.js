// A club of 40 through a Swiss and then a knock-out, as its organiser, a projector and two of its phones see it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { eventually, visit } from './support/browser.js';
import { PROJECTOR, agree, cells, check, look, namesOnSheet, resign } from './support/event-pages.js';
import { byRoom, concedeGames, enter, enterAll, eventOnce } from './support/events.js';
import { button, expectAbsent, expectStatus, expectText, link } from './support/page.js';
import { NARROW } from './support/rough.js';
import { startServer } from './support/server.js';

const FAMILIES = ['Featherstone', 'Featherstonehaugh', 'Montgomery-Smith', 'Montgomery-Smyth', 'Wu', 'Okonkwo'];
const MEMBERS = [
  ...['Alexa', 'Alexis', 'Maxim', 'Zoë', 'Moham', 'Wilma'].flatMap((first) => FAMILIES.map((family) => `${first} ${family}`)),
  'Ann',
  '李小龍',
];
const [LEAVER, LATECOMER] = ['Wilma Wu', 'Christopher Latecomer Jr'];

test('a club night of 40, with a latecomer, an early leaver, a disputed game and a final', async (t) => {
  const server = await startServer(t, { args: ['--limit-exempt', 'none', '--first-move-s', '0'] });
  const organiser = await visit(t, `${server.url}/organise`, PROJECTOR);
  await organiser.getByLabel('Event name').fill('Thursday club');
  await organiser.getByLabel('People expected').fill('40');
  await organiser.getByLabel('Swiss').check();
  await organiser.getByLabel('Rounds', { exact: true }).fill('3');
  await organiser.getByLabel('Clock').selectOption('10 min + 10 s');
  await organiser.getByLabel('Rest in seconds').fill('0');
  await button(organiser, 'Create the event').click();
  const poster = await organiser.getByLabel('Event link').inputValue();
  let code = poster.slice(-8);
  const projector = await visit(t, `${poster}?projector`, PROJECTOR);
  let sockets = await enterAll(t, server, code, MEMBERS);
  const [ann, late] = await Promise.all([poster, null].map((address) => visit(t, address, NARROW)));
  await enter(ann, null, 'Ann');
  const phones = new Map([['Ann 2', ann]]);

  /** Plays one game of each match. The phones lose theirs, and between sockets the earlier entrant wins unless there is an upset. */
  async function playGames(isUpset = () => false) {
    const { standings } = await concedeGames(server, code, sockets, (earlier, later) => (isUpset(earlier, later) ? earlier : later));
    const atPhones = standings.filter((row) => row.room && phones.has(row.name));
    for (const [room, [{ name }]] of byRoom(atPhones)) {
      // The phone may still show its last game, in which the seats were otherwise.
      const { players } = await (await fetch(`${server.loopbackUrl}/api/rooms/${room}`)).json();
      const seats = phones.get(name).locator('.game:not(:has(h1)) .seat .name');
      await eventually(async () => assert.deepEqual(await seats.allTextContents(), players.map((player) => player.name)));
      await resign(phones.get(name));
      await eventOnce(server, code, (view) => view.standings.every((row) => row.room !== room));
      await eventually(async () => assert.ok(!(await button(phones.get(name), 'Yes, resign').count())));
    }
  }

  async function expectEveryone(stage, count) {
    await eventually(async () => assert.equal(new Set((await namesOnSheet(projector)).names).size, count));
    await look(projector, `club night, ${stage}`);
    assert.ok((await namesOnSheet(projector)).least >= 13, `the names are too small ${stage}`);
  }

  await expectEveryone('1 before the start', 39);
  await button(organiser, 'Start the event').press('Enter');
  await projector.locator('.board').nth(3).waitFor();
  await expectEveryone('2 in the first round', 39);
  await expectStatus(ann, /bye in this round, which is worth 4 points/);
  await enter(late, poster, LATECOMER);
  phones.set(LATECOMER, late);
  await expectStatus(late, /play from the next round/);
  await playGames();
  await eventOnce(server, code, (view) => view.games === 38);
  await button(organiser, 'Hold').press('Enter');
  await eventOnce(server, code, (view) => view.held);
  await playGames((earlier) => earlier.entrant % 3 === 0);
  await expectStatus(late, /on hold/);

  await button(organiser, 'Correct a result').press('Enter');
  await organiser.getByRole('dialog').getByLabel('Entrant').selectOption(MEMBERS[0]);
  await organiser.getByLabel(/^Points for/).first().selectOption('1');
  await organiser.getByLabel(/^Points for/).last().selectOption('1');
  await check(organiser, 'club night, the dispute');
  await agree(organiser, 'Set the points');
  for (const page of [projector, late]) await expectText(page, /Round 1: .* 1–1 .*, in place of 0–2/);
  sockets.get(LEAVER).close();
  await expectText(organiser, `Not connected: ${LEAVER}`);
  await button(organiser, 'Withdraw an entrant').press('Enter');
  await organiser.getByRole('dialog').getByLabel('Entrant').selectOption(`${LEAVER} (away)`);
  await agree(organiser, 'Yes, withdraw');
  await projector.locator('.roll li', { hasText: LEAVER }).getByText('left').waitFor();
  await expectEveryone('3 on hold', 40);
  await check(late, 'club night, a phone on hold');
  await look(organiser, 'club night, the organiser');

  await button(organiser, 'Resume the event').press('Enter');
  for (let game = 0; game < 4; game++) await playGames((earlier, later) => (earlier.entrant + later.entrant + game) % 5 === 0);
  await projector.locator('.podium').waitFor();
  await expectEveryone('4 at the end of the Swiss', 40);
  await expectStatus(ann, /The event is over/);
  await look(ann, 'club night, a phone after the Swiss');
  const swiss = await eventOnce(server, code, (view) => view.status === 'over');

  await button(organiser, 'Run it again').press('Enter');
  await organiser.getByLabel('Event name').fill('Thursday cup');
  await organiser.getByLabel('Format').selectOption('Knock-out');
  await check(organiser, 'club night, run it again');
  await button(organiser, 'Create the next event').press('Enter');
  await button(organiser, 'Start the event').waitFor();
  code = organiser.url().slice(-8);
  await link(projector, 'Current event').click();
  sockets.forEach((socket) => socket.close());
  sockets = await enterAll(t, server, code, MEMBERS);
  await link(ann, 'Go to the current event').press('Enter');
  await enter(ann, null, 'Ann');
  await late.reload();
  await expectStatus(late, /Entry is open/);
  assert.equal(await late.getByRole('alert').count(), 0);
  await enter(late, null, LATECOMER);
  assert.equal(late.url(), `${server.url}/e/${code}`);
  await button(organiser, 'Start the event').press('Enter');
  await projector.locator('.forest').waitFor();
  await projector.locator('.board').nth(3).waitFor();
  await expectEveryone('5 in the bracket', 40);

  for (const round of ['Round 2', 'Round 3', 'Quarter-finals', 'Semi-finals', 'Final']) {
    for (let game = 0; game < 2; game++) await playGames();
    await projector.locator('.progress', { hasText: new RegExp(`^${round}`) }).waitFor();
    await look(projector, `club night, 6 ${round}`);
    if (round !== 'Quarter-finals') continue;
    await expectStatus(ann, /You have lost your match/);
    await check(ann, 'club night, the bracket on a phone');
    await look(organiser, 'club night, the bracket on the page');
    await check(projector, 'club night, the tree');
  }
  await expectAbsent(projector.locator('.sheet'));
  const namesIn = async (part) => (await projector.locator(`${part} .name`).allTextContents()).sort();
  await projector.locator('.final .board').waitFor();
  assert.deepEqual(await namesIn('.game-card'), await namesIn('.finalist'));
  await playGames();
  await playGames(() => true);
  await expectStatus(projector, /extra games/);
  await check(projector, 'club night, 7 a level final');
  for (let game = 0; game < 2; game++) await playGames();
  await expectStatus(projector, /has won the event/);
  await look(projector, 'club night, 8 the last move');
  await expectText(projector, 'The final ended 6–2, after extra games');
  await expectEveryone('9 at the end of the cup', 40);

  const cup = await eventOnce(server, code, (view) => view.status === 'over');
  const totalOf = (name) => String([swiss, cup].reduce((sum, { standings }) => sum + standings.find((row) => row.name === name).points, 0));
  await link(projector, 'Season').click();
  await expectStatus(projector, /40 members after 2 events/);
  await expectEveryone('10 in the season', 40);
  await link(ann, "The season's table").press('Enter');
  await expectStatus(ann, /40 members/);
  for (const [, name, events, points] of await cells(ann, '.standings tbody tr')) assert.deepEqual([events, points], ['2', totalOf(name)], name);
  await check(ann, 'club night, the season on a phone');
  const [download] = await Promise.all([ann.waitForEvent('download'), link(ann, 'Season (CSV)').press('Enter')]);
  assert.match(readFileSync(await download.path(), 'utf8'), /Zoë Montgomery-Smyth/);

  // The first event's own results stay in reach, though its link leads on.
  await ann.getByRole('link', { name: /Thursday club/ }).press('Enter');
  await expectText(ann, 'Swiss of 3 rounds');
  await ann.reload();
  await expectText(ann, 'Swiss of 3 rounds');
});
