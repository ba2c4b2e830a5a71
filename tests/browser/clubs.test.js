// Choosing a format, a scheduled start, the organiser's controls, and what the pages say when something is out of the ordinary.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { estimate, extentWithin } from '../../client/web/event/plan.js';
import { matchText } from '../../client/web/event/status.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { PROJECTOR, agree, check, look, namesOnSheet, resign, seated } from './support/event-pages.js';
import { concedeGames, crowd, enter, enterAll, enterBot, makeEvent } from './support/events.js';
import { button, clickColumn, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { openPrivateLink } from './support/players.js';
import { startPushService, visitAsDevice } from './support/push.js';
import { NARROW, soon } from './support/rough.js';
import { startServer } from './support/server.js';

const outlookOf = (page, format) => page.locator('.way', { hasText: format }).locator('.outlook').textContent();

test('the arena and the Swiss that are suggested end in the time available', () => {
  for (const people of [2, 3, 7, 40, 200, 1024]) {
    for (const minutes of [15, 45, 180]) {
      const plan = { people, clock: { initial_s: 60, increment_s: 2 }, cells: 42, restS: 5 };
      for (const format of ['arena', 'swiss']) assert.ok(estimate(format, plan, extentWithin(plan, 60 * minutes)).seconds <= 60 * minutes, `${format} of ${people} in ${minutes}`);
    }
  }
});

test("the form weighs the formats, suggests openings for bots, and schedules a start in each reader's own time", async (t) => {
  const server = await startServer(t);
  const organiser = await visit(t, `${server.url}/organise`, { ...NARROW, timezoneId: 'Europe/London', locale: 'en-GB' });
  await organiser.getByLabel('People expected').fill('40');
  await organiser.getByLabel('Minutes available').fill('30');
  assert.match(await outlookOf(organiser, 'Swiss'), /^200 games, 10 each. About 2\d\smin.$/);
  assert.match(await outlookOf(organiser, 'Knock-out'), /^78 games or more, 2 to 12 each.*Too long/);
  assert.match(await outlookOf(organiser, 'Round robin'), /32 at most/);
  assert.equal(await organiser.getByLabel('Length in minutes').inputValue(), '28');
  await organiser.getByLabel('Swiss').check();
  await check(organiser, 'the form on a phone');
  await button(organiser, 'Use balanced openings').press('Enter');
  await organiser.getByLabel('Starts by itself at').fill('2020-01-01T19:00');
  await button(organiser, 'Create the event').press('Enter');
  await expectText(organiser, 'That start has passed');
  const day = new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10);
  await organiser.getByLabel('Starts by itself at').fill(`${day}T19:00`);
  await button(organiser, 'Create the event').press('Enter');
  await expectText(organiser, /starts by itself on .*19:00/);
  await expectText(organiser, /balanced start · Swiss of 5 rounds/);

  const reader = await visit(t, organiser.url(), { ...NARROW, timezoneId: 'Asia/Kolkata', locale: 'en-GB' });
  await expectStatus(reader, /starts by itself on .*(0:30|23:30) GMT\+5:30/);
  await expectText(reader, /Starts in [678] days/);
  await look(reader, 'a scheduled event');
  const [download] = await Promise.all([reader.waitForEvent('download'), link(reader, 'Add to my calendar').press('Enter')]);
  assert.match(readFileSync(await download.path(), 'utf8'), new RegExp(`DTSTART:${day.replaceAll('-', '')}T1[89]0000Z`));
});

test('an entrant of a scheduled event is offered a notice, and gets it at the start', async (t) => {
  const service = await startPushService(t);
  const server = await startServer(t, { args: service.args });
  const event = await makeEvent(server, { format: 'swiss', starts_at: new Date().toISOString() });
  const { page } = await visitAsDevice(t, server, service, PHONE);
  await enter(page, `${server.loopbackUrl}/e/${event.code}`, 'Ada');
  await expectStatus(page, /as soon as two have entered/);
  await page.reload();
  await button(page, 'Turn on notices').press('Enter');
  await expectText(page, 'Notices are on');
  await page.goto('about:blank');
  await event.until((view) => view.standings[0].absent);
  await enterBot(t, server, event.code, 'Bo');
  const { kind, event: code } = JSON.parse((await service.next()).text);
  assert.deepEqual([kind, code], ['event', event.code]);
});

test('an entrant corrects their name, withdraws and enters again, and is one entrant on two linked devices', async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server, { format: 'round_robin' });
  const url = `${server.url}/e/${event.code}`;
  const [phone, tablet, organiser] = await Promise.all([null, null, `${url}#organiser=${event.token}`].map((address) => visit(t, address, NARROW)));
  const expectNames = (...names) => event.until(({ standings }) => standings.map((row) => row.name).join() === names.join());
  await button(organiser, 'Start the event').press('Enter');
  await expectText(organiser, 'at least two entrants');
  await enter(phone, url, 'Bbo');
  await expectAbsent(organiser.getByText('at least two entrants'));
  await button(phone, 'Correct my name').press('Enter');
  await phone.getByRole('textbox', { name: 'Your name' }).fill('Bob');
  await agree(phone, 'Save');
  await expectNames('Bob');
  await button(organiser, 'Correct a name').press('Enter');
  await organiser.getByRole('dialog').getByLabel('Entrant').selectOption({ index: 1 });
  await organiser.getByLabel('Right name').fill('Robert');
  await agree(organiser, 'Save');
  await phone.reload();
  await phone.getByRole('heading', { name: 'Robert' }).waitFor();
  await look(phone, 'an entrant before the start');
  await look(organiser, 'the organiser on a phone');

  await button(phone, 'Withdraw').press('Enter');
  await agree(phone, 'Yes, withdraw');
  await expectNames();
  await phone.locator('.stage-line:focus').waitFor();
  await enter(phone, null, 'Bob');
  // The tablet is quick enough to ask for its place again before the keys have been linked.
  let isEarly = false;
  await tablet.routeWebSocket('**/ws', (socket) => {
    const toServer = socket.connectToServer();
    toServer.onMessage((text) => {
      isEarly ||= JSON.parse(text).reason === 'merged';
      socket.send(text);
    });
    socket.onMessage((text) => {
      const isUnlinked = isEarly && JSON.parse(text).type === 'hello';
      toServer.send(isUnlinked ? JSON.stringify({ type: 'hello', key: 'a-key-that-leads-to-nobody-yet' }) : text);
      isEarly &&= !isUnlinked;
    });
  });
  await enter(tablet, url, 'Bob');
  await expectNames('Bob', 'Bob 2');
  const other = await tablet.context().newPage();
  await other.goto(await openPrivateLink(phone));
  await other.getByRole('dialog').locator('.primary').press('Enter');
  await expectNames('Bob');
  await tablet.getByRole('heading', { name: 'Bob', exact: true }).waitFor();
});

test('an organiser is asked before an empty arena starts, has the controls in their own game, and deletes it in mid-play', async (t) => {
  const server = await startServer(t, { args: ['--first-move-s', '0'] });
  const event = await makeEvent(server);
  const url = `${server.url}/e/${event.code}`;
  const [organiser, bo] = await Promise.all([`${url}#organiser=${event.token}`, null].map((address) => visit(t, address, PHONE)));
  await button(organiser, 'Start the event').press('Enter');
  await organiser.getByRole('dialog').getByText('Nobody has entered').waitFor();
  await agree(organiser, 'Yes, start it');
  await button(organiser, 'Enter as a player too').press('Enter');
  await enter(bo, url, 'Bo');
  const [first, second] = await seated([organiser, bo]);
  await organiser.getByText("Organiser's controls").press('Enter');
  await button(organiser, 'Hold').press('Enter');
  await expectText(bo, /left, on hold/);
  await organiser.evaluate(() => scrollTo(0, 0));
  await check(organiser, 'the controls beside a game');
  await button(organiser, 'Delete').press('Enter');
  await organiser.getByRole('dialog').getByText('Games in play go on as ordinary games').waitFor();
  await button(organiser, 'Yes, delete it').press('Enter');
  await expectText(bo, 'You can finish this game');
  await first.waitForURL(/\/r\//);
  await expectStatus(first, /Your turn/);
  await clickColumn(first, 4);
  await expectBoard(second, '4');
  await resign(bo);
  await link(bo, 'Back to the event').press('Enter');
  await expectHeadings(bo, ['This event has been deleted']);
  await link(bo, 'Your games').press('Enter');
  await bo.getByRole('link', { name: /Replay/ }).first().waitFor();
  await expectText(await visit(t, url, PHONE), 'There is no such event. Its organiser may have deleted it');
});

test('a deleted event of a season says so and leads to the season, whose address outlasts it', async (t) => {
  const server = await startServer(t);
  const first = await makeEvent(server);
  const second = await first.next({});
  const third = await second.next({});
  const erase = ({ code, token }) => fetch(`${server.loopbackUrl}/api/events/${code}`, { method: 'DELETE', headers: { authorization: `Bearer ${token}` } });
  const [page, season] = await Promise.all(['', '?series'].map((query) => visit(t, `${server.url}/e/${second.code}${query}`, NARROW)));
  await expectStatus(season, /No event has started/);
  await enter(page, null, 'Ann');
  await button(page, 'Withdraw').press('Enter');
  await erase(second);
  await page.locator('h1:focus', { hasText: 'This event has been deleted' }).waitFor();
  await expectAbsent(page.getByRole('dialog'));
  await page.reload();
  await expectHeadings(page, ['This event has been deleted']);
  await check(page, 'a deleted event of a season');
  await link(page, "The season's table").press('Enter');
  await season.reload();
  for (const each of [page, season]) await expectStatus(each, /No event has started/);

  await erase(first);
  await page.goto(`${server.url}/e/${first.code}?stay`);
  await expectText(page, 'This event has been deleted');
  await link(page, 'Go to the current event').press('Enter');
  await page.waitForURL(`**/e/${third.code}`);
});

test('an event that the form has made rated says so before anyone enters, and its games are rated', async (t) => {
  const server = await startServer(t, { args: ['--first-move-s', '0'] });
  const organiser = await visit(t, `${server.url}/organise`, NARROW);
  await organiser.getByLabel('Knock-out').check();
  await organiser.getByLabel('Rated', { exact: true }).check();
  await button(organiser, 'Create the event').press('Enter');
  const url = await organiser.getByLabel('Event link').inputValue();
  const ann = await visit(t, url, NARROW);
  await expectText(ann, 'This event is rated: its games move your rating.');
  await look(ann, 'a rated event');
  await enter(ann, null, 'Ann');
  await enterAll(t, server, url.slice(-8), ['Bo']);
  await button(organiser, 'Start the event').press('Enter');
  await ann.locator('.game .rating').first().waitFor();
});

test('a start that was held back can be made by hand, and a knock-out that is ended early crowns nobody', async (t) => {
  const server = await startServer(t, { args: ['--first-move-s', '0'] });
  const event = await makeEvent(server, { format: 'knockout', rest_s: 0, starts_at: new Date(Date.now() + 86_400_000).toISOString() });
  const url = `${server.url}/e/${event.code}`;
  const [organiser, ann] = await Promise.all([`${url}#organiser=${event.token}`, url].map((address) => visit(t, address, NARROW)));
  await enter(ann, null, 'Ann');
  const sockets = await enterAll(t, server, event.code, ['Bo', 'Cy', 'Di', 'Ed']);
  await expectText(ann, 'Have this page open by then');
  await button(organiser, 'Hold the start').press('Enter');
  await expectStatus(ann, /holding the start back/);
  await expectAbsent(ann.getByText('by then'));
  await button(organiser, 'Release the start').waitFor();
  await button(organiser, 'Start the event').press('Enter');
  await agree(organiser, 'Yes, start it');
  await concedeGames(server, event.code, sockets);
  await event.until((view) => view.games === 2);
  await event.end();
  await concedeGames(server, event.code, sockets);
  await expectStatus(organiser, /first place is shared/);
  assert.equal(await organiser.locator('.podium').count(), 0);
});

test('an opponent whose row is not in the message is not called by a number', () => {
  const you = { entrant: 120, match: { entrants: [150, 120], points: [0, 2] } };
  assert.equal(matchText({ format: 'swiss', status: 'running', round: 1, entrants: 200, standings: [], you }).join(''), 'Round 1: 2–0 in your match');
});

test('the projector says whom it waits for, and that neither of two absentees scores', async (t) => {
  const server = await startServer(t, { args: ['--first-move-s', '300'] });
  const event = await makeEvent(server, { format: 'swiss' });
  await crowd(t, server, event.code, 2, 'Ann');
  const projector = await visit(t, `${server.url}/e/${event.code}?projector`, PROJECTOR);
  await event.start();
  await expectText(projector, /are both away. Unless one comes in \d+ s, neither scores/);
  await look(projector, 'the projector during a no-show');
  await event.end();
  await expectStatus(projector, /The organiser has ended the event/);
});

test('two who never came are on no podium, and their games are called what they are', async (t) => {
  const server = await startServer(t, { args: ['--first-move-s', '1'] });
  const event = await makeEvent(server, { format: 'swiss', rest_s: 0 });
  await crowd(t, server, event.code, 2, 'Ann');
  await event.start();
  const page = await visit(t, `${server.url}/e/${event.code}`, NARROW);
  await expectText(page, 'no further round could be paired without a repeat');
  await expectText(page, 'Both were absent');
  await expectText(page, 'did not play');
  assert.equal(await page.locator('.podium').count(), 0);
});

test('whoever sits out the last round is told so, and a finish by the tie-break is explained on a phone too', async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server, { format: 'round_robin', rest_s: 0 });
  const sockets = await enterAll(t, server, event.code, ['Ann', 'Bob', 'Cy']);
  await event.start();
  const sitters = [];
  for (let round = 1; round <= 6; round++) {
    const { standings } = await event.until((view) => view.round === round && view.playing);
    sitters.push(standings.find((row) => !row.room).name);
    if (round < 6) await concedeGames(server, event.code, sockets);
  }
  const phone = await visit(t, null, NARROW);
  await phone.addInitScript((known) => localStorage.setItem('connect4.events', known), JSON.stringify([{ event: event.code, entrant: sockets.get(sitters[5]).entrantToken }]));
  await phone.goto(`${server.url}/e/${event.code}`);
  await expectStatus(phone, /You have played your last game/);
  await concedeGames(server, event.code, sockets);
  await event.until((view) => view.status === 'over');

  // Ann and Bob get 5 points each, and more of Ann's are from Bob than the other way round.
  const { games } = await (await fetch(`${server.loopbackUrl}/api/events/${event.code}/games`)).json();
  const between = (...pair) => games.find(({ entrants }) => entrants.join() === pair.join());
  await event.order(`games/${between(1, 2).room}/points`, 'PUT', { points: [1, 1] });
  await event.order(`games/${between(1, 3).room}/points`, 'PUT', { points: [0, 2] });
  const projector = await visit(t, `${server.url}/e/${event.code}?projector`, PROJECTOR);
  for (const page of [projector, phone]) await expectText(page, /Bob also has 5 points. The tie-break, .* decides by 19 to 13/);
  await phone.locator('.standings').getByText('tie-break 19').waitFor();
  await phone.locator('.cross').getByText('1*').first().waitFor();
  assert.ok((await phone.locator('.cross td.points').first().boundingBox()).x < NARROW.viewport.width - 60);
  await look(projector, 'the projector after a tie-break');
  await check(phone, 'a phone after a tie-break');
});

test('in a field of 200, the projector turns through everyone, and so does the bracket', async (t) => {
  const server = await startServer(t, { args: ['--first-move-s', '0'] });
  const event = await makeEvent(server, { format: 'knockout' });
  await crowd(t, server, event.code, 199, 'Maximilian Montgomery');
  const projector = await visit(t, null, PROJECTOR);
  await projector.clock.install();
  await projector.goto(`${server.url}/e/${event.code}?projector`);
  await enterBot(t, server, event.code, 'Zoë');

  async function expectEveryone(picture) {
    const seen = new Set();
    await eventually(async () => {
      await projector.keyboard.press('ArrowRight');
      (await namesOnSheet(projector)).names.filter((name) => /^(Max|Zoë)/.test(name)).forEach((name) => seen.add(name));
      assert.equal(seen.size, 200);
    });
    await look(projector, picture);
  }

  await soon(projector, () => projector.getByText(/Last to enter: Zoë/).isVisible());
  await expectEveryone('the projector with 200 entrants');
  const sheet = await projector.locator('.sheet-head').textContent();
  await soon(projector, async () => (await projector.locator('.sheet-head').textContent()) !== sheet);
  await event.start();
  await projector.locator('.forest').waitFor();
  await expectEveryone('the projector with a bracket of 200');

  const phone = await visit(t, `${server.url}/e/${event.code}`, NARROW);
  await button(phone, 'Show the bracket').press('Enter');
  await phone.getByLabel('Part', { exact: true }).selectOption('4 of 4');
  await eventually(async () => assert.equal(await phone.locator('.match[aria-label="Round 1"]').count(), 32));
});
