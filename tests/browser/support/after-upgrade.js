// All that before-upgrade.js has begun is still there in this release, and can be played to its end.
import assert from 'node:assert/strict';
import { connectBot } from './bot.js';
import { eventually } from './browser.js';
import { concedeGames, eventOnce } from './events.js';
import { RED_WINS, button, clickColumn, expectBoard, expectHeadings, expectStatus, expectText, playAlone } from './page.js';
import { keyOf, overviewOf } from './players.js';
import { ownGames } from './rooms.js';

/** By the release that brought them. */
const STEPS = [[onlineGames, gamesWithNoServer], [arena, roundRobin], [practice, challenge]];

/**
 * `reload` takes the name of one of the earlier release's tabs, and gives its page as this release shows it.
 * What came before the release `since` is left out.
 */
export async function expectAllToGoOn(t, server, facts, reload, since = 1) {
  const steps = STEPS.slice(since - 1, facts.release).flat();
  for (const step of steps) await step({ t, server, facts, reload });
  assert.doesNotMatch(server.log(), /ERROR/);
}

export async function read(server, path) {
  const answer = await fetch(server.loopbackUrl + path);
  assert.equal(answer.status, 200, path);
  return answer.json();
}

/** What an event has come to, without who is connected. */
export async function standingOf(server, code) {
  const pick = (object, fields) => Object.fromEntries(fields.split(' ').map((field) => [field, object[field] ?? null]));
  const [view, { games }] = await Promise.all(['', '/games'].map((below) => read(server, `/api/events/${code}${below}`)));
  return {
    ...pick(view, 'name format status clock round rounds playing'),
    standings: view.standings.map((row) => pick(row, 'entrant name points won tied lost sonneborn_berger bot paused room')).sort((one, other) => one.entrant - other.entrant),
    games: games.map((game) => pick(game, game.result ? 'room entrants round moves result' : 'room entrants round')),
  };
}

/** Plays on to `moves`, with the page in whichever seat the bot has not. */
export async function playWith(page, bot, moves) {
  await bot.catchUp();
  const from = bot.state.moves.length;
  bot.follow(moves);
  for (let ply = from; ply < moves.length; ply++) {
    if (ply % 2 === bot.seat - 1) continue;
    await expectBoard(page, moves.slice(0, ply));
    await expectStatus(page, /Your turn/);
    await clickColumn(page, moves[ply]);
  }
  await expectBoard(page, moves);
  await bot.until((state) => state.moves === moves);
}

async function onlineGames({ t, server, facts, reload }) {
  const { room, token, clock } = facts.playing;
  const bot = await connectBot(t, server, { type: 'join', room, token });
  const page = await reload('playing');
  await expectText(page, 'You are Player 1');
  assert.equal(await button(page, 'Mute sounds').getAttribute('aria-pressed'), 'true');
  await button(page, 'Unmute chat').press('Enter');
  if (facts.release >= 2) {
    await page.getByRole('log').getByText('Good luck, Bo 🙂').waitFor();
    assert.equal(await page.getByLabel('Message').inputValue(), 'Half a thought');
    assert.equal(await keyOf(page), facts.key);
  }
  if (bot.state.moves === '44') assert.equal(bot.state.clock.remaining_ms[1], clock.remaining_ms[1]);
  await playWith(page, bot, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);

  const secondSeat = await reload('secondSeat');
  await expectText(secondSeat, 'You are Player 2');
  await button(secondSeat, 'Switch to the other seat').press('Enter');
  await expectText(secondSeat, 'You are Player 1');

  await secondSeat.goto(new URL('/', secondSeat.url()).href);
  assert.equal(await secondSeat.getByLabel('Your name').inputValue(), 'Ada');
  await eventually(async () => {
    const listed = (await ownGames(secondSeat)).join();
    for (const game of [/Against BoWon/, /Against CyWon/, ...(facts.release >= 2 ? [/Lunch arena/] : [])]) assert.match(listed, game);
  });
  assert.deepEqual((await overviewOf(server, await keyOf(secondSeat))).record, { won: 2, tied: 0, lost: 0 });
}

async function gamesWithNoServer({ facts, reload }) {
  const local = await reload('local');
  await expectBoard(local, '4455');
  await playAlone(local, '667');
  await expectHeadings(local, ['Player 1 Wins']);
  if (facts.release >= 2) {
    await button(local, 'Bring back the last game').press('Enter');
    await expectBoard(local, '123');
  }

  const computer = await reload('computer');
  await expectBoard(computer, facts.computer);
  assert.equal(await computer.getByLabel('Level').inputValue(), 'easy');
  await expectStatus(computer, /Your turn/);
  await clickColumn(computer, 1);
  await eventually(async () => assert.equal(await computer.locator('.board .player').count(), 5));
}

async function arena({ t, server, facts, reload }) {
  const { code, organiser, opponent, standing } = facts.arena;
  assert.deepEqual(await standingOf(server, code), standing);
  const bot = await connectBot(t, server, { type: 'enter', event: code, token: opponent });
  await bot.until((state) => state.turn);
  const page = await reload('arena');
  const ended = await fetch(`${server.loopbackUrl}/api/events/${code}/end`, { method: 'POST', headers: { authorization: `Bearer ${organiser}` } });
  assert.equal(ended.status, 204);
  await playWith(page, bot, RED_WINS);
  const { standings } = await eventOnce(server, code, ({ status }) => status === 'over');
  const winners = standings.filter((row) => row.points === 2).map((row) => row.name);
  assert.deepEqual(winners.sort(), ['Di', bot.seat === 1 ? 'Flo' : 'Ada'].sort());
}

async function roundRobin({ t, server, facts, reload }) {
  const { code, entrants, standing } = facts.roundRobin;
  assert.deepEqual(await standingOf(server, code), standing);
  const page = await reload('organiser');
  await button(page, 'End early').waitFor();
  const sockets = new Map();
  for (const [name, token] of Object.entries(entrants)) {
    sockets.set(name, await connectBot(t, server, { type: 'enter', event: code, token }));
    sockets.get(name).follow('4453');
  }
  for (let round = 2; round <= 6; round++) {
    await eventOnce(server, code, (view) => view.round === round && view.playing === (round === 2 ? 1 : 2));
    await concedeGames(server, code, sockets);
  }
  const { standings } = await eventOnce(server, code, ({ status }) => status === 'over');
  assert.deepEqual(standings.map(({ name, points, lost }) => [name, points, lost]), [['Gus', 12, 0], ['Hal', 8, 2], ['Ivy', 4, 4], ['Zoë', 0, 6]]);
  await page.getByText('Standings (CSV)').waitFor();

  // Release 2 tied no event to its organiser's key.
  await page.goto(new URL('/organise', page.url()).href);
  await expectText(page, 'Club cup');
  await eventually(async () => assert.deepEqual((await overviewOf(server, facts.key)).organised?.map(({ event }) => event), [code]));
}

async function practice({ reload }) {
  await expectBoard(await reload('popOut'), '12', '5x4');
  await expectText(await reload('own'), 'in 1 checked game');
  const puzzle = await reload('puzzle');
  await expectBoard(puzzle, '44536776735334767');
  await expectText(puzzle, 'Your level: 2 of 10');
}

/** Only the browser knows that there was one to decline. */
async function challenge({ server, facts, reload }) {
  const declined = await fetch(`${server.loopbackUrl}/api/me/challenges/${facts.challenge}`, { method: 'DELETE', headers: { authorization: `Bearer ${'c'.repeat(22)}` } });
  assert.equal(declined.status, 204);
  await expectHeadings(await reload('challenge'), ['Your challenge was not accepted']);
}
