// The part of bench/ratings that plays and asks. It fails if a leaderboard takes over 10 ms at the
// 99th percentile, or a rated result costs over a fifth more time or CPU time than an unrated one.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from './socket.mjs';

const GAMES = 1000;
const ROUNDS = 5;
const BEFORE_THE_WIN = [1, 2, 1, 2, 1, 2];
/** SQLite has had everything from the journal by then, so the CPU time includes that work. */
const SETTLE_MS = 6000;

const keyOf = (/** @type {number} */ number) => `the-key-of-the-player-number-${number}`;
const at = (/** @type {number[]} */ values, share = 0.5) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

const [task, url, serverPid, databasePidFile] = process.argv.slice(2);
/** @type {Awaited<ReturnType<typeof connect>>[]} */
const players = [];
for (let number = 0; number < 2 * GAMES; number++) {
  players.push(await connect(url));
  const { player } = await players[number]({ type: 'hello', key: keyOf(number) }, 'welcome');
  if (task === 'ids') console.log(player);
}
if (task === 'measure') process.exitCode = (await measure()) ? 0 : 1;
process.stdout.write('', () => process.exit());

async function measure() {
  /** @type {Awaited<ReturnType<typeof playRound>>[][]} */
  const [mixed, ...alike] = [[], [], []];
  // The first round only warms the caches.
  await playRound(0, () => true);
  for (let round = 1; round < 3 * ROUNDS; round += 3) {
    // The machine's speed drifts, so waits are compared within a round. CPU time cannot be.
    mixed.push(await playRound(round, (game) => game % 2 === 1));
    // Indexes split their pages in waves, so neither kind always comes first.
    for (const next of [round + 1, round + 2]) alike[next % 2].push(await playRound(next, () => next % 2 === 1));
  }
  const [board, own] = [await time('/api/leaders', (it) => it.leaders.length === 100), await time('/api/me/ratings', (it) => it.ratings[0].games > 30)];

  console.log('| | The winning move, median ms | Its CPU µs | CPU µs of a whole game of 7 moves |\n|---|---|---|---|');
  const [unrated, rated] = ['Unrated', 'Rated'].map((label, kind) => {
    const ms = at(mixed.flatMap((it) => it.times.filter((_, game) => game % 2 === kind)));
    const cpu = [alike[kind].map((it) => it.resultCpu), alike[kind].map((it) => it.gameCpu)];
    console.log(`| ${label} | ${ms.toFixed(3)} | ${cpu.map((all) => Math.round(at(all))).join(' | ')} |`);
    return [ms, at(cpu[0])];
  });
  console.log(`A leaderboard: ${at(board).toFixed(2)} ms at the median, ${at(board, 0.99).toFixed(2)} at p99. One's own place: ${at(own).toFixed(2)} and ${at(own, 0.99).toFixed(2)}.`);
  return at(board, 0.99) <= 10 && rated.every((cost, index) => cost <= 1.2 * unrated[index]);
}

/**
 * Everyone plays a game against someone new, and the games end one at a time.
 * @param {number} round @param {(game: number) => boolean} isRated
 */
async function playRound(round, isRated) {
  const pairs = Array.from({ length: GAMES }, (_, index) => [players[index], players[GAMES + ((index + round) % GAMES)]]);
  const began = cpuMicros();
  for (const [game, pair] of pairs.entries()) {
    const { room } = await pair[0]({ type: 'create', rated: isRated(game) }, 'joined');
    await pair[1]({ type: 'join', room }, 'joined');
    for (const [ply, column] of BEFORE_THE_WIN.entries()) await pair[ply % 2]({ type: 'move', column }, 'state', (state) => state.moves.length > ply);
  }
  await sleep(SETTLE_MS);
  const quiet = cpuMicros();
  await sleep(SETTLE_MS);
  const [ready, times] = [cpuMicros(), /** @type {number[]} */ ([])];
  for (const [game, [winner]] of pairs.entries()) {
    const sent = performance.now();
    const { ratings } = await winner({ type: 'move', column: 1 }, 'state', (state) => state.result);
    times.push(performance.now() - sent);
    assert.equal(ratings?.[0].change >= 0, isRated(game));
  }
  await sleep(SETTLE_MS);
  // What the server uses while it only waits belongs to no game.
  const [idle, result] = [ready - quiet, cpuMicros() - ready];
  return { times, resultCpu: (result - idle) / GAMES, gameCpu: (quiet - began + result - 2 * idle) / GAMES };
}

/** @param {string} path @param {(answer: any) => boolean} isRight */
async function time(path, isRight) {
  const times = [];
  for (let number = 0; number < 2 * GAMES; number++) {
    const sent = performance.now();
    const answer = await (await fetch(url + path, { headers: { authorization: `Bearer ${keyOf(number)}` } })).json();
    times.push(performance.now() - sent);
    assert.ok(isRight(answer));
  }
  return times;
}

/** So far, of the server and of any PostgreSQL. */
function cpuMicros() {
  const database = existsSync(databasePidFile) ? readFileSync(databasePidFile, 'utf8').split('\n', 1) : [];
  const backends = database.flatMap((pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' '));
  const threads = [serverPid, ...backends].flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}/schedstat`));
  return threads.reduce((sum, file) => sum + parseInt(readFileSync(file, 'utf8')) / 1000, 0);
}
