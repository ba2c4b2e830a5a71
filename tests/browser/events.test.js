// Events, as their organiser, their entrants and a projector see them. With SCREENSHOTS=FOLDER it also saves a picture of each screen.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { PHONE, eventually, visit } from './support/browser.js';
import { PROJECTOR, cells, check, resign, seated } from './support/event-pages.js';
import { crowd, enter, enterBot, eventOnce, makeEvent } from './support/events.js';
import { RED_WINS, button, clickColumn, expectAbsent, expectBoard, expectStatus, expectText, link } from './support/page.js';
import { openPrivateLink, takePrivateLink } from './support/players.js';
import { play, rows } from './support/rooms.js';
import { startServer } from './support/server.js';

test('an arena from the start page to the podium, with an organiser, a projector and three phones', async (t) => {
  const server = await startServer(t, { args: ['--limit-exempt', 'none', '--first-move-s', '0'] });
  const organiser = await visit(t, server.url, PROJECTOR);
  const requested = [];
  organiser.context().on('request', (request) => requested.push(request.url().split('#')[0]));
  await organiser.getByRole('link', { name: 'Run an event' }).click();
  await organiser.getByLabel('Event name').fill('Class 7b');
  await organiser.getByLabel('Clock').selectOption('10 min + 10 s');
  await organiser.getByLabel('Rest in seconds').fill('0');
  await check(organiser, 'the form');
  await button(organiser, 'Create the event').click();
  await organiser.getByRole('img', { name: 'QR code of the event' }).waitFor();
  const url = await organiser.getByLabel('Event link').inputValue();
  const code = url.slice(-8);
  assert.equal(organiser.url(), `${server.url}/e/${code}`);
  const [projector] = await Promise.all([organiser.context().waitForEvent('page'), link(organiser, 'Open the projector view').click()]);

  const [ada, bo, zoe] = await Promise.all([url, url, server.url].map((address) => visit(t, address, PHONE)));
  const names = new Map([[ada, 'Ada'], [bo, '=Bo'], [zoe, 'Zoë']]);
  await zoe.getByLabel('Room code').fill((await projector.locator('.code').textContent()).toUpperCase());
  await button(zoe, 'Join').click();
  await button(zoe, 'Enter the event').waitFor();
  await check(zoe, 'a phone at the door');
  for (const [page, name] of names) await enter(page, null, name);
  await expectStatus(ada, /Waiting for the organiser/);
  await enterBot(t, server, code, '<i>Rude</i>');
  await expectText(projector, '<i>Rude</i>');
  await button(organiser, 'Remove <i>Rude</i>').click();
  await button(organiser, 'Yes, remove').press('Enter');
  for (const page of [projector, organiser]) await expectAbsent(page.getByText('Rude').first());
  await check(organiser, 'the organiser before the start');
  await check(projector, 'the projector before the start');

  await button(organiser, 'Start the event').press('Enter');
  const [first, second] = await seated([ada, bo, zoe]);
  const third = [ada, bo, zoe].find((page) => page !== first && page !== second);
  await expectStatus(third, /Finding your next opponent/);
  await expectText(first, /1st of 3 · 0 points/);
  await expectText(first, /Arena: \d+:\d\d left/);
  assert.equal(await first.getByRole('button', { name: /draw|Reset|Restart|Call off|Change name|Send/ }).count(), 0);
  await play([first, second], RED_WINS.slice(0, 4));
  await second.reload();
  for (const page of [second, projector, third]) await expectBoard(page, RED_WINS.slice(0, 4));
  await check(first, 'a phone in a game');
  await check(third, 'a phone between games');
  await check(projector, 'the projector during play');

  // The loser takes a break, so the next game is known: the winner against the one who has waited.
  await button(second, 'Pause after this game').press('Enter');
  await eventOnce(server, code, (view) => view.standings.some((row) => row.paused));
  await play([first, second], RED_WINS.slice(0, 6), 4);
  await clickColumn(first, 7);
  await expectText(second, 'You are paused');
  assert.deepEqual(await seated([first, third]), [third, first]);
  await expectText(first, /1st of 3 · 2 points/);
  await play([third, first], '44');
  await button(organiser, 'End early').click();
  await button(organiser, 'Yes, end it').press('Enter');
  await expectText(projector, 'Last games');
  await resign(third);

  await expectStatus(first, /You have won the event/);
  await expectStatus(third, /You share 2nd place/);
  await expectStatus(projector, new RegExp(`${names.get(first)} has won the event`));
  const podium = await cells(projector, '.podium li');
  assert.deepEqual([podium[0][0], ...podium.map(([, step]) => step)], [names.get(first), '1st4 points', '2nd0 points', '2nd0 points']);
  await check(projector, 'the projector at the end');
  await rows(first, 'Games').nth(1).waitFor();
  await check(first, 'a phone at the end');
  for (const name of ['Standings (CSV)', 'Games (CSV)']) {
    const [download] = await Promise.all([organiser.waitForEvent('download'), link(organiser, name).press('Enter')]);
    assert.match(readFileSync(await download.path(), 'utf8'), /^\uFEFF[^]*Zoë/);
  }
  await rows(first, 'Games').nth(1).click();
  await expectBoard(first, RED_WINS);
  assert.equal(await link(first, 'See the event').getAttribute('href'), `/e/${code}?stay`);
  await third.goto(`${server.url}/me`);
  await expectText(third, `Lost against ${names.get(first)}`);

  await button(organiser, 'Private link').press('Enter');
  await organiser.getByRole('img', { name: 'QR code of the private link' }).waitFor();
  const privateLink = await organiser.getByRole('textbox', { name: 'Private link' }).inputValue();
  const token = privateLink.split('#organiser=')[1];
  assert.ok(token.length >= 22 && !requested.some((address) => address.includes(token)));
  await second.goto(privateLink.slice(0, -1));
  await expectText(second, 'This private link is incomplete');
  await second.goto(privateLink);
  await button(second, 'Delete').press('Enter');
  assert.equal(second.url(), url);
  await button(second, 'Yes, delete it').press('Enter');
  for (const page of [second, projector]) await expectText(page, 'This event has been deleted');
  assert.equal((await projector.reload()).status(), 404);
});

test('a round robin goes on after a restart and on another device, and ends in a cross table', async (t) => {
  const server = await startServer(t, { durable: true, args: ['--first-move-s', '0'] });
  const event = await makeEvent(server, { format: 'round_robin', rest_s: 0, chat: true });
  const url = `${server.url}/e/${event.code}`;
  const [ada, bo, tablet] = await Promise.all([PHONE, PHONE, PROJECTOR].map((device) => visit(t, null, device)));
  await enter(ada, url, 'Ada');
  await enter(bo, url, 'Bo');
  const privateLink = await openPrivateLink(ada);
  await event.start();
  await seated([ada, bo]);
  await expectAbsent(ada.getByRole('dialog'));
  await play([ada, bo], '44');
  await expectText(bo, 'Round 1 of 2');

  await server.stop();
  await expectText(bo, 'No connection');
  await server.start();
  await expectAbsent(bo.locator('.trouble'));
  await tablet.goto(url);
  await expectStatus(tablet, /Entry has closed/);
  await takePrivateLink(tablet, privateLink);
  await expectStatus(tablet, /Your turn/);
  await play([tablet, bo], '445', 2);
  await resign(bo);

  // The second game, as a room by itself.
  await seated([ada, bo]);
  await bo.goto(`${server.url}/r/${(await event.until((view) => view.round === 2 && view.boards.length)).boards[0]}`);
  await expectStatus(bo, /Your turn/);
  assert.equal(await bo.getByRole('button', { name: /draw|Reset|Restart|Call off|Change name/ }).count(), 0);
  await bo.getByLabel('Message').fill('Well played');
  await button(bo, 'Send').press('Enter');
  await expectText(tablet, 'Well played');
  await resign(bo);
  await link(bo, 'Back to the event').press('Enter');
  await expectStatus(bo, /You took 2nd place/);
  await tablet.locator('.cross').waitFor();
  assert.deepEqual(await cells(tablet, '.cross tbody tr'), [['1 Ada', '4', '', '2 2'], ['2 Bo', '0', '0 0', '']]);
  await check(tablet, 'a round robin at the end');
});

test('someone who misses a first move is paused and can resume, and someone who is removed is told', async (t) => {
  const server = await startServer(t, { args: ['--first-move-s', '2'] });
  const event = await makeEvent(server, { names: 'generated', rest_s: 0 });
  const bot = await enterBot(t, server, event.code);
  bot.follow('44');
  const page = await visit(t, `${server.url}/e/${event.code}`, PHONE);
  await expectText(page, 'You will be given a name');
  await button(page, 'Enter the event').click();
  await expectStatus(page, /You are in/);
  await event.start();
  await expectText(page, 'a first move was not made in time');
  bot.close();
  await page.goto(server.url);
  await rows(page, 'Your games').filter({ hasText: 'Club night' }).click();
  await button(page, 'Resume').press('Enter');
  await event.until((view) => !view.standings.some((row) => row.entrant === 2 && row.paused));
  await expectStatus(page, /Finding your next opponent/);

  await event.remove(2);
  await expectText(page, 'The organiser has removed you');
  await expectText(page, '1 entrant');
  await page.reload();
  await expectText(page, 'The organiser has removed you');
  await expectAbsent(button(page, 'Enter the event'));
});

test('a resignation and a line that are held up do not reach the next game', async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server, { rest_s: 0, chat: true });
  const page = await visit(t, null, PHONE);
  let held, upstream;
  await page.routeWebSocket('**/ws', (socket) => {
    upstream = socket.connectToServer();
    socket.onMessage((text) => (held ? held.push(text) : upstream.send(text)));
  });
  await enter(page, `${server.url}/e/${event.code}`, 'Ada');
  const bot = await enterBot(t, server, event.code, 'Bo');
  await event.start();
  await page.getByLabel('Message').fill('Too late');
  await bot.until(() => true);
  const firstRoom = bot.room;

  held = [];
  await button(page, 'Send').press('Enter');
  await resign(page);
  await eventually(() => assert.ok(held.some((text) => text.includes('resign'))));
  bot.send('resign');
  await expectText(page, 'You are Player 2');
  for (const text of held.splice(0)) upstream.send(text);
  held = null;
  await expectText(page, 'The game has moved on, so your line was not sent.');
  await bot.until(({ room }) => room !== firstRoom);
  bot.follow('4');
  await expectBoard(page, '4');
  await clickColumn(page, 5);
  await bot.until(({ moves, result }) => moves === '45' && !result);
  assert.deepEqual(bot.lines, []);
});

test('a phone that was cut off returns to its game, or is told that it has ended', async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server);
  const page = await visit(t, null, PHONE);
  let socket;
  let isCutOff = false;
  await page.routeWebSocket('**/ws', (opened) => (isCutOff ? opened.close() : (socket = opened).connectToServer()));
  async function cutOffWhile(action) {
    isCutOff = true;
    await socket.close();
    await expectText(page, 'No connection');
    await action();
    isCutOff = false;
  }

  await enter(page, `${server.url}/e/${event.code}`, 'Ada');
  const bot = await enterBot(t, server, event.code, 'Bo');
  await cutOffWhile(event.start);
  await expectStatus(page, /turn/);
  await bot.catchUp();
  bot.follow('4');
  if (bot.seat === 2) await clickColumn(page, 4);
  await expectBoard(page, '4');
  await cutOffWhile(async () => {
    bot.send('pause', { paused: true });
    bot.send('resign');
    await event.until((view) => !view.playing);
  });
  await expectText(page, 'Your game ended while you had no connection');
  await expectText(page, '2 points');
  await button(page, 'Show the games').press('Enter');
  await rows(page, 'Games').press('Enter');
  await expectText(page, 'stay here for the next');
});

test('an entrant gets a game that was never announced, and one whose state is late', async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server, { format: 'round_robin', rest_s: 0 });
  const page = await visit(t, null, PHONE);
  let firstRoom, release;
  await page.routeWebSocket('**/ws', (socket) => {
    socket.connectToServer().onMessage((text) => {
      const { type, room } = JSON.parse(text);
      if (type === 'joined' && !firstRoom) return void (firstRoom = room);
      if (type === 'state' && room !== firstRoom) release = () => socket.send(text);
      else socket.send(text);
    });
  });
  await enter(page, `${server.url}/e/${event.code}`, 'Ada');
  const bot = await enterBot(t, server, event.code, 'Bo');
  await event.start();
  await expectStatus(page, /Your turn/);
  await bot.until(() => true);
  bot.send('resign');
  await page.locator('.hall').waitFor();
  await eventually(() => release());
  await expectText(page, 'You are Player 2');
});

test('a cross table has a column for the points that came from a removed entrant', async (t) => {
  const server = await startServer(t);
  const event = await makeEvent(server, { format: 'round_robin', rest_s: 0 });
  await enterBot(t, server, event.code, 'Ada');
  const bo = await enterBot(t, server, event.code, 'Bo');
  await event.start();
  await bo.until(() => true);
  bo.send('resign');
  await event.until((view) => view.round === 2 && view.playing);
  await event.remove(2);
  const { standings: [{ points }] } = await event.until((view) => view.status === 'over');
  const page = await visit(t, `${server.url}/e/${event.code}`);
  await expectText(page, 'Removed');
  const [[, , , fromRemoved]] = await cells(page, '.cross tbody tr');
  assert.ok(points > 0);
  assert.equal(fromRemoved.split(' ').reduce((sum, each) => sum + Number(each), 0), points);
  await expectText(page, 'Removed entrant');
  await expectText(page, 'Forfeited: the loser was removed');
});

test('the organiser of a large event can find and remove anyone', async (t) => {
  const server = await startServer(t);
  const { code, token } = await makeEvent(server);
  await crowd(t, server, code, 101, 'Ann');
  await enterBot(t, server, code, 'Last');
  const page = await visit(t, `${server.url}/e/${code}#organiser=${token}`);
  await button(page, 'Start the event').waitFor();
  await button(page, 'Show everyone').press('Enter');
  await button(page, 'Remove Last').press('Enter');
  await button(page, 'Yes, remove').press('Enter');
  await eventOnce(server, code, (view) => view.entrants === 101 && view.standings.every((row) => row.name !== 'Last'));
});

test("an event's link has a preview, may end a sentence, and takes no offline copy", async (t) => {
  const server = await startServer(t);
  const { code } = await makeEvent(server, { name: '"><b>Cup' });
  const init = () => navigator.serviceWorker && (navigator.serviceWorker.register = async () => (window.registered = true));
  const page = await visit(t, `${server.loopbackUrl}/e/${code.toUpperCase()}.`, { init });
  await button(page, 'Enter the event').waitFor();
  assert.equal(await page.locator('meta[property="og:title"]').getAttribute('content'), '"><b>Cup');
  assert.equal(page.url(), `${server.loopbackUrl}/e/${code}`);
  assert.equal(await page.evaluate(() => window.registered), undefined);
  await page.goto(server.loopbackUrl);
  assert.equal(await page.evaluate(() => window.registered), true);
});
