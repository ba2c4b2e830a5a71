// Times two sets of players under each kind of audience: the 24 games that the walls show, and 100
// others that the load tool plays. It fails if either median is more than double that with nobody.
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { TIE, finishedGame, openWall, startGames } from './games.mjs';

const [url, bots, seconds] = process.argv.slice(2);
const games = await startGames(url, 24);
const finished = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((number) => finishedGame(url, `Player number ${number}`)));
const pictureOf = (room, ply) => `/api/rooms/${room}/games/1/board.png?ply=${ply}`;
// More than the cache holds, asked for in rotation, so that each has to be drawn.
const manyPictures = finished.flatMap((room) => [...TIE].map((_, ply) => pictureOf(room, ply)));

const rows = [];
for (const [name, audience] of [
  ['Nobody', null],
  ['1,000 walls of 24 games', { walls: 1000, rooms: games.rooms }],
  ['A flood of requests for one picture', { paths: [pictureOf(finished[0], 20)] }],
  ['A flood of requests for new pictures', { paths: manyPictures }],
  ['Nobody, again', null],
]) {
  rows.push({ name, ...(await measure(audience)) });
}

// The quieter of the two runs with nobody is the yardstick.
const base = (key) => Math.min(rows[0][key], rows.at(-1)[key]);
const cell = (row, key) => `${row[key].toFixed(2)} (${(row[key] / base(key)).toFixed(1)}×)`;
console.log('| Audience | Shown games, p50 ms | Other games, p50 ms | Other games, p99 ms | The audience got |\n|---|---|---|---|---|');
for (const row of rows) console.log(`| ${row.name} | ${cell(row, 'shown')} | ${cell(row, 'others')} | ${row.p99.toFixed(1)} | ${row.got} |`);
const isMet = rows.slice(1, -1).every((row) => ['shown', 'others'].every((key) => row[key] <= 2 * base(key)));
console.log(isMet ? '\nNo median is more than doubled.' : '\nA median is more than doubled.');
process.exit(isMet ? 0 : 1);

async function measure(audience) {
  const crowd = audience && fork(new URL('crowd.mjs', import.meta.url), [JSON.stringify({ url, ...audience })]);
  crowd?.on('exit', (code) => code && process.exit(code));
  if (crowd) await once(crowd, 'message');
  const wall = audience?.walls && (await openWall(url, games));
  games.latencies.length = 0;
  const flags = ['--url', url, '--games', '100', '--rate', '100', '--duration', `${seconds}s`, '--json'];
  const { latency_ms: others } = JSON.parse((await promisify(execFile)(bots, ['load', ...flags])).stdout);
  const figures = { shown: median(games.latencies), others: others.p50, p99: others.p99, got: '' };
  if (!crowd) return figures;

  crowd.send('stop');
  const [[{ perSecond }]] = await Promise.all([once(crowd, 'message'), once(crowd, 'exit')]);
  const count = Math.round(perSecond).toLocaleString('en');
  wall?.close();
  return { ...figures, got: wall ? `${count} states/s, ${Math.round(median(wall.delays))} ms after the move` : `${count} pictures/s` };
}

function median(values) {
  if (!values.length) throw new Error('nothing was measured');
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}
