// Using a release until Ada's browser and the store hold something of every kind that it keeps.
// Release 1 has rooms, release 2 adds keys and events, and release 3 other rules, challenges and puzzles.
import assert from 'node:assert/strict';
import { playWith, read, standingOf } from './after-upgrade.js';
import { connectBot } from './bot.js';
import { eventually } from './browser.js';
import { concedeGames, enter, enterAll, enterBot, eventOnce, makeEvent } from './events.js';
import { RED_WINS, button, clickColumn, expectBoard, expectStatus, expectText, playAlone } from './page.js';
import { keyOf } from './players.js';
import { playOut } from './puzzles.js';
import { host, roomOf } from './rooms.js';

const LONG_CLOCK = { label: '10 min + 10 s', terms: { initial_s: 600, increment_s: 10 } };
/** By the release that brought them. */
const STEPS = [[playOnline, playWithNoServer], [enterArena, runRoundRobin], [challenge, practise]];

/** Gives the tabs that are open, by name, and the facts that `expectAllToGoOn` needs. */
export async function useRelease(t, server, context) {
  const has = async (path) => (await fetch(server.loopbackUrl + path)).ok;
  const release = 1 + (await has('/organise')) + (await has('/puzzles'));
  const [tabs, facts] = [{}, { release }];
  async function open(name, path) {
    const page = (tabs[name] = await context.newPage());
    await page.goto(server.loopbackUrl + path);
    return page;
  }
  for (const step of STEPS.slice(0, release).flat()) await step({ t, server, open, facts });
  if (release >= 2) facts.key = await keyOf(tabs.playing);
  return { tabs, facts };
}

async function playOnline({ t, server, open, facts }) {
  const finished = await open('finished', '/');
  await host(finished, 'Ada');
  const loser = await connectBot(t, server, { hello: facts.release >= 2 && { key: 'c'.repeat(22) }, type: 'join', room: roomOf(finished), name: 'Cy' });
  await playWith(finished, loser, RED_WINS);
  facts.finished = loser.room;

  const page = await open('playing', '/');
  await page.getByLabel('Clock').selectOption(LONG_CLOCK.label);
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await playWith(page, bot, '44');
  await page.getByLabel('Message').fill('Good luck, Bo 🙂');
  await page.getByLabel('Message').press('Enter');
  await eventually(() => assert.equal(bot.lines.length, 1));
  await page.getByLabel('Message').fill('Half a thought');
  await button(page, 'Mute sounds').press('Enter');
  await button(page, 'Mute chat').press('Enter');
  facts.playing = { room: bot.room, token: bot.token, clock: bot.state.clock };

  // Only its own tab knows that it has the second seat, and the browser the first.
  const both = await open('secondSeat', '/');
  await host(both, 'Ada');
  await both.getByRole('button', { name: /other seat/ }).press('Enter');
  await expectText(both, 'You are Player 2');
}

async function playWithNoServer({ open, facts }) {
  const local = await open('local', '/local');
  await expectStatus(local, /Player 1's turn/);
  if (facts.release >= 2) {
    await playAlone(local, '123');
    await expectBoard(local, '123');
    await button(local, 'Reset').press('Enter');
    await button(local, 'Start').press('Enter');
  }
  await playAlone(local, '4455');
  await expectBoard(local, '4455');

  const computer = await open('computer', '/computer?level=easy&seat=2');
  await expectStatus(computer, /Your turn/);
  await clickColumn(computer, 1);
  await computer.waitForFunction(() => history.state.moves.length === 3);
  facts.computer = await computer.evaluate(() => history.state.moves);
}

/** Ada is in a game. Two others have had theirs, and one of them has paused. */
async function enterArena({ t, server, open, facts }) {
  const event = await makeEvent(server, { name: 'Lunch arena', clock: LONG_CLOCK.terms, duration_s: 3600, rest_s: 60 });
  const early = await enterAll(t, server, event.code, ['Di', 'Ed']);
  await event.start();
  await concedeGames(server, event.code, early);
  early.get('Ed').send('pause', { paused: true });
  await event.until(({ standings }) => standings.some((row) => row.paused));
  const page = await open('arena', `/e/${event.code}`);
  await enter(page, null, 'Ada');
  const bot = await enterBot(t, server, event.code, 'Flo', { bot: true });
  await bot.until((state) => state.turn);
  await playWith(page, bot, '44');
  facts.arena = { code: event.code, organiser: event.token, opponent: bot.entrantToken, standing: await standingOf(server, event.code) };
}

/** Ada organises it. Of its second round, one game is over and one in play. */
async function runRoundRobin({ t, server, open, facts }) {
  const page = await open('organiser', '/organise');
  await page.getByLabel('Event name').fill('Club cup');
  await page.getByRole('radio', { name: 'Round robin' }).check();
  await page.getByLabel('Clock').selectOption(LONG_CLOCK.label);
  await page.getByLabel('Rest in seconds').fill('0');
  await button(page, 'Create the event').press('Enter');
  const code = (await page.getByLabel('Event link').inputValue()).slice(-8);
  const sockets = await enterAll(t, server, code, ['Gus', 'Hal', 'Ivy', 'Zoë']);
  await expectText(page, 'Zoë');
  await button(page, 'Start the event').press('Enter');
  await concedeGames(server, code, sockets);
  const { standings } = await eventOnce(server, code, ({ round, playing }) => round === 2 && playing === 2);
  const pair = standings.filter((row) => row.room === standings[0].room);
  await concedeGames(server, code, new Map(pair.map(({ name }) => [name, sockets.get(name)])));
  const { boards } = await eventOnce(server, code, ({ playing }) => playing === 1);
  await eventually(async () => assert.equal((await read(server, `/api/rooms/${boards[0]}`)).moves, '4453'));
  const entrants = Object.fromEntries([...sockets].map(([name, bot]) => [name, bot.entrantToken]));
  facts.roundRobin = { code, entrants, standing: await standingOf(server, code) };
}

async function challenge({ open, facts }) {
  const page = await open('challenge', `/r/${facts.finished}/1`);
  await button(page, 'Challenge').press('Enter');
  await button(page, 'Send the challenge').press('Enter');
  await expectStatus(page, /^Waiting for Cy to answer/);
  facts.challenge = roomOf(page);
}

async function practise({ open }) {
  const popOut = await open('popOut', '/local?board=5x4&pop_out');
  await expectStatus(popOut, /Player 1's turn/);
  await playAlone(popOut, '12');
  await expectBoard(popOut, '12', '5x4');

  const own = await open('own', '/me');
  await button(own, 'Check my games').press('Enter');
  await expectText(own, 'in 1 checked game');

  const puzzle = await open('puzzle', '/puzzles?series');
  await playOut(puzzle, '44536776735334', '767');
  await expectText(puzzle, 'Your level: 2 of 10');
}
