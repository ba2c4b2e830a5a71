// Every page and prompt, for the layout sweep. A scene is a function that gets a blank page into
// one state and waits until it shows. To sweep something new, add one.
import { botGame, connectBot } from './bot.js';
import { crowd, enter, enterBot, makeEvent } from './events.js';
import { RED_WINS, TIE, button, clickColumn, expectBoard, expectStatus, expectText } from './page.js';
import { giveKey, keyOf, openPrivateLink, pastOpponent, playedGames } from './players.js';
import { TWO_WAYS, gameAsBlack, playOut } from './puzzles.js';
import { rankedClub } from './ratings.js';
import { USUAL_CLOCK, host, playBot, roomOf, seek } from './rooms.js';

const LONG_NAME = 'W'.repeat(24);
const OTHER_LONG_NAME = 'M'.repeat(24);
const LONG_CLOCK = { initial_s: 10_800, increment_s: 60 };
const MISSED_BLOCK = '4142434';

/** The page in seat 2 of a timed game against a bot, both with the longest names. */
async function seated({ t, server, page }, rules) {
  const bot = await connectBot(t, server, { hello: { key: 'b'.repeat(22), bot: true }, type: 'create', name: LONG_NAME, clock: LONG_CLOCK, rules });
  await page.goto(`${server.url}/r/${bot.room}`);
  await page.getByLabel('Your name').fill(OTHER_LONG_NAME);
  await button(page, 'Start').press('Enter');
  bot.follow('4');
  await page.locator('.player').waitFor();
  if (rules?.start === 'swap') return bot;
  await clickColumn(page, 4);
  await bot.until((state) => state.moves === '44');
  return bot;
}

/** The page in seat 2 of a quick match whose first move is still due. */
async function matched({ t, server, page }) {
  const bot = await connectBot(t, server, { type: 'quick', name: LONG_NAME, clock: USUAL_CLOCK });
  await page.goto(server.url);
  await seek(page, OTHER_LONG_NAME);
  await button(page, 'Call off').waitFor();
  return bot;
}

/** The page in a game whose state has these fields as well. They would take minutes, or an outage, to come by. */
async function seatedWith(stage, fields) {
  await stage.page.routeWebSocket('**/ws', (socket) => {
    socket.connectToServer().onMessage((text) => socket.send(JSON.stringify({ ...JSON.parse(text), ...fields })));
  });
  return seated(stage);
}

const open = (path, text) => async ({ server, page }) => {
  await page.goto(server.url + path);
  await expectText(page, text);
};

async function analysed(stage, moves) {
  await open(`/analysis?moves=${moves}`, 'With best play')(stage);
  await stage.page.locator('.graph[aria-busy=false]').waitFor();
}

/** The page of a player with results, and a game in which a bot awaits an answer. */
async function veteran({ t, server, page }, path, text) {
  await page.goto(server.url);
  await host(page, OTHER_LONG_NAME);
  const bot = await connectBot(t, server, { hello: { key: 'b'.repeat(22), bot: true }, type: 'join', room: roomOf(page), name: LONG_NAME });
  bot.send('draw');
  await playedGames(t, server, await keyOf(page), { count: 2, opponent: LONG_NAME });
  await (await pastOpponent(t, server, await keyOf(page), LONG_NAME)).challenge({ days: 14 });
  await open(path, text)({ server, page });
}

/** The page of a player who has lost two games by mistakes. */
async function learner({ t, server, page }, path, text) {
  const key = 'a'.repeat(22);
  for (const moves of [MISSED_BLOCK, RED_WINS]) await gameAsBlack(t, server, key, moves);
  await giveKey(page, key);
  await open(path, text)({ server, page });
}

/** An event with the longest names. Its `bots` play `moves` in each game, and the rest of its entrants are away. */
async function eventWith({ t, server }, { format = 'arena', bots, away = 0, moves = '44' }) {
  const event = await makeEvent(server, { name: 'W'.repeat(60), format, clock: LONG_CLOCK, duration_s: 36_000, rest_s: 0 });
  for (let count = 0; count < bots; count++) (await enterBot(t, server, event.code, LONG_NAME, { bot: count === 0 })).follow(moves);
  await crowd(t, server, event.code, away, OTHER_LONG_NAME);
  return event;
}

async function finishedEvent(stage, query, text) {
  const event = await eventWith(stage, { format: 'round_robin', bots: 4, moves: RED_WINS });
  await event.start();
  await open(`/e/${event.code}${query}`, text)(stage);
}

export const SCENES = {
  async 'the start page'({ t, server, page }) {
    await botGame(t, server, '4', { public: true, name: LONG_NAME, clock: LONG_CLOCK });
    await open('/', 'Live now')({ server, page });
    await page.getByLabel('Clock').selectOption('Custom');
    await page.getByLabel('Rules').selectOption('PopOut');
    await page.getByLabel('Rules').selectOption('Custom');
  },
  async 'the start page, with the computer chosen'(stage) {
    await open('/', 'The computer')(stage);
    await stage.page.getByRole('radio', { name: 'The computer' }).check();
  },
  async 'the rules'(stage) {
    await open('/local', "Player 1's turn")(stage);
    await button(stage.page, 'How to play').click();
  },
  'a win on one device': open(`/local?moves=${RED_WINS}`, 'Player 1 Wins'),
  'a win on the narrowest board': open('/local?board=4x9&moves=1212121', 'Player 1 Wins'),
  'an analysis of PopOut on the lowest board': open('/analysis?board=9x4&pop_out&moves=5516', /Estimate:|with best play/),
  'a tie against the computer': open(`/computer?moves=${TIE}`, 'tie'),
  async 'a hint'(stage) {
    await open('/computer?moves=41424', 'Your turn')(stage);
    await button(stage.page, 'Hint').click();
    await expectText(stage.page, 'lasts longest');
  },
  async 'an engine that did not load'(stage) {
    await stage.page.context().route('**/engine_bg.wasm', (route) => route.abort());
    await open('/computer?seat=2', 'could not be loaded')(stage);
  },
  'an analysis': (stage) => analysed(stage, '44444433557717'),
  async 'a lesson'(stage) {
    await analysed(stage, `${RED_WINS}&ply=3`);
    await expectText(stage.page, /threatens four in both.*wins in/);
  },
  async 'a puzzle'(stage) {
    await analysed(stage, `${MISSED_BLOCK}&ply=5`);
    await button(stage.page, 'Solve as puzzles').click();
    await button(stage.page, 'Move 6').press('Enter');
    await clickColumn(stage.page, 7);
    await expectStatus(stage.page, /Not that one/);
  },
  'the puzzle of the day': open('/puzzles?day=2020-09-27', 'to move and win'),
  async 'a refutation'(stage) {
    await open(`/puzzles?moves=${TWO_WAYS}`, 'to move and win')(stage);
    await playOut(stage.page, TWO_WAYS, '16');
  },
  async 'a solved puzzle'(stage) {
    await open(`/puzzles?moves=${TWO_WAYS}`, 'to move and win')(stage);
    await playOut(stage.page, TWO_WAYS, '77556');
  },
  'a link that is no puzzle': open('/puzzles?moves=44', 'Analyse that game'),
  "a mistake of one's own": (stage) => learner(stage, '/puzzles?mistakes', 'Find a better move'),
  async 'the share of best moves'(stage) {
    await learner(stage, '/me', 'Check my games');
    await button(stage.page, 'Check my games').click();
    await expectText(stage.page, 'No game is left');
  },
  'a link that is no game': open('/analysis?moves=3302', 'Count columns from 0'),
  'an unknown link': open('/r/22222222', 'could also be mistyped'),
  async 'the knight board'(stage) {
    await open('/knight', 'Choose a square')(stage);
    await stage.page.getByLabel('Square').fill('d4');
    await expectText(stage.page, 'From D4');
  },
  async 'an invite to send'({ server, page }) {
    await page.goto(server.loopbackUrl);
    await host(page, LONG_NAME);
    await expectText(page, 'Only this machine');
  },
  async 'an invite to accept'({ t, server, page }) {
    const { room } = await connectBot(t, server, { type: 'create', name: LONG_NAME, clock: LONG_CLOCK });
    await open(`/r/${room}`, 'is waiting')({ server, page });
  },
  async 'a challenge to answer'({ t, server, page }) {
    const key = 'a'.repeat(22);
    const { room } = await (await pastOpponent(t, server, key, LONG_NAME)).challenge({ days: 14 });
    await giveKey(page, key);
    await open(`/r/${room}`, 'challenges you')({ server, page });
  },
  async 'an offer, with chat'(stage) {
    const bot = await seated(stage);
    bot.send('chat', { text: 'x'.repeat(200) });
    bot.send('draw');
    await button(stage.page, 'Accept').waitFor();
  },
  async 'an offer, a claim and a resignation at once'(stage) {
    const bot = await seated(stage);
    bot.send('restart');
    await button(stage.page, 'Accept').waitFor();
    bot.close();
    await expectText(stage.page, /claim the win/i);
    await button(stage.page, 'Resign').press('Enter');
  },
  async 'a swap and an offer, in PopOut on the largest board'(stage) {
    (await seated(stage, { columns: 9, rows: 9, pop_out: true, start: 'swap' })).send('draw');
    await button(stage.page, 'Accept').waitFor();
  },
  async 'a search for a stranger'({ t, server, page }) {
    await connectBot(t, server, { type: 'quick', name: LONG_NAME, clock: LONG_CLOCK });
    await open('/?seek=180-2', 'Also looking for a game')({ server, page });
  },
  async 'a game against the computer during a search'(stage) {
    await open('/?seek=180-2', 'Looking for an opponent')(stage);
    await button(stage.page, 'Play the computer meanwhile').click();
    await expectBoard(stage.page, '');
  },
  async 'a first move that is due, and an offer'(stage) {
    (await matched(stage)).send('draw');
    await button(stage.page, 'Accept').waitFor();
  },
  async 'a game that was called off'(stage) {
    (await matched(stage)).send('abort');
    await button(stage.page, 'Find another opponent').waitFor();
  },
  async 'a paused clock, and a warning to move'(stage) {
    await seatedWith(stage, { paused: true, claim: { by: 1, in_ms: 60_000 } });
    await expectText(stage.page, 'The clock is paused');
  },
  async 'a lost connection'(stage) {
    await seated(stage);
    await stage.server.stop();
    await stage.page.locator('.trouble').waitFor();
  },
  async 'a win online, with a rematch offered'({ t, server, page }) {
    await page.goto(server.url);
    await host(page, LONG_NAME);
    const bot = await connectBot(t, server, { hello: { key: 'b'.repeat(22), bot: true }, type: 'join', room: roomOf(page), name: OTHER_LONG_NAME });
    await expectStatus(page, /Your turn/);
    await playBot(page, bot, RED_WINS);
    bot.send('restart');
    await button(page, 'Accept').waitFor();
  },
  async 'a spectator who has stepped back'({ t, server, page }) {
    const { room } = await botGame(t, server, RED_WINS, { name: LONG_NAME, clock: LONG_CLOCK });
    await open(`/r/${room}?watch`, 'Player 1 Wins')({ server, page });
    await button(page, 'Previous move').click();
  },
  async 'an embed'({ t, server, page }) {
    const { room } = await botGame(t, server, RED_WINS, { name: LONG_NAME, clock: LONG_CLOCK });
    await open(`/embed/${room}`, 'won')({ server, page });
  },
  async 'an embedded replay'({ t, server, page }) {
    const { room } = await botGame(t, server, TIE, { name: LONG_NAME });
    await open(`/embed/${room}/1`, 'tie')({ server, page });
  },
  async 'a wall'({ t, server, page }) {
    const rules = [{ columns: 9, rows: 4, pop_out: true }, { columns: 4, rows: 9 }, { columns: 9, rows: 9 }];
    const games = await Promise.all(['', '4', RED_WINS, TIE, '44'].map((moves, index) => botGame(t, server, moves, { name: LONG_NAME, clock: LONG_CLOCK, rules: rules[index] })));
    await open(`/tv?rooms=22222222,${games.map((game) => game.room)}`, 'Unknown')({ server, page });
  },
  'an empty wall': open('/tv', 'No public game'),
  'the start page, with a game that waits for the reader': (stage) => veteran(stage, '/', 'You have an offer'),
  "a player's own page": (stage) => veteran(stage, '/me', 'Download CSV'),
  async 'the question before an erasure'(stage) {
    await open('/me', 'None yet')(stage);
    await button(stage.page, 'Erase me').click();
  },
  async 'a private link'({ server, page }) {
    await page.goto(`${server.loopbackUrl}/me`);
    await openPrivateLink(page);
  },
  async 'a private link, opened'({ t, server, page }) {
    const key = 'a'.repeat(22);
    await connectBot(t, server, { hello: { key }, type: 'create', name: LONG_NAME });
    await page.goto(`${server.url}/me#key=${key}`);
    await page.getByText('This link opens').waitFor();
  },
  async 'a change of name'(stage) {
    await seated(stage);
    await button(stage.page, 'Change name').click();
  },
  async 'a rated game that is over'({ t, server, page }) {
    const other = await connectBot(t, server, { hello: { key: 'b'.repeat(22) }, type: 'create', name: LONG_NAME, clock: LONG_CLOCK, rated: true });
    await page.goto(`${server.url}/r/${other.room}`);
    await button(page, 'Start').press('Enter');
    await other.until((state) => state.status === 'playing');
    other.send('resign');
    await expectText(page, '+162');
  },
  async 'a leaderboard'(stage) {
    const names = [LONG_NAME, OTHER_LONG_NAME, ...'ABCD'];
    await rankedClub(stage.t, stage.server, names, names);
    await open('/leaders', LONG_NAME)(stage);
  },
  async 'a replay'({ t, server, page }) {
    const { room } = await botGame(t, server, TIE, { name: LONG_NAME });
    await open(`/r/${room}/1`, 'tie')({ server, page });
    await button(page, 'Embed').press('Enter');
  },
  'the form for an event': open('/organise', 'Create the event'),
  async "an organiser's page"(stage) {
    const { code, token } = await eventWith(stage, { bots: 2, away: 1 });
    await stage.page.goto(`${stage.server.loopbackUrl}/e/${code}#organiser=${token}`);
    await button(stage.page, 'Start the event').waitFor();
    await expectText(stage.page, 'Only this machine');
  },
  async 'an entrant who waits for an opponent'(stage) {
    const event = await eventWith(stage, { bots: 4, away: 12 });
    await event.start();
    await event.until((view) => view.playing === 2);
    await enter(stage.page, `${stage.server.url}/e/${event.code}`, OTHER_LONG_NAME);
    await stage.page.locator('.board').nth(1).waitFor();
  },
  async "an entrant's game"(stage) {
    const event = await eventWith(stage, { bots: 1, moves: '' });
    await enter(stage.page, `${stage.server.url}/e/${event.code}`, OTHER_LONG_NAME);
    await event.start();
    await expectText(stage.page, 'or lose the game');
  },
  'an event that is over': (stage) => finishedEvent(stage, '', 'Cross table'),
  async 'the projector, before the start'(stage) {
    const { code } = await eventWith(stage, { bots: 1, away: 2 });
    await stage.page.goto(`${stage.server.loopbackUrl}/e/${code}?projector`);
    await expectText(stage.page, 'Only this machine');
  },
  async 'the projector, with 300 entrants'(stage) {
    const event = await eventWith(stage, { bots: 10, away: 290 });
    await event.start();
    await open(`/e/${event.code}?projector`, '300 entrants')(stage);
    await stage.page.locator('.board').nth(3).waitFor();
  },
  async "a knock-out's bracket"(stage) {
    const event = await eventWith(stage, { format: 'knockout', bots: 6 });
    await event.start();
    await open(`/e/${event.code}`, 'Semi-finals')(stage);
  },
  async 'the projector, with a final'(stage) {
    const event = await eventWith(stage, { format: 'knockout', bots: 2 });
    await event.start();
    await open(`/e/${event.code}?projector`, 'Seed 2')(stage);
    await stage.page.locator('.board').waitFor();
  },
  "a season's table": (stage) => finishedEvent(stage, '?series', '4 members'),
  'the projector, with a podium': (stage) => finishedEvent(stage, '?projector', 'Finished'),
};
