// Plays a game on the programs of a release, across a crash, a backup and a restore. It needs an
// unpacked archive, and for another system its emulator, so it is run by hand:
//
//   node tests/browser/try-release.js FOLDER [EMULATOR]
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { button, expectHeadings, RED_WINS } from './support/page.js';
import { playBot } from './support/rooms.js';

const [release = assert.fail('name the folder of an unpacked release'), ...emulator] = process.argv.slice(2);
const KEY = 'the-key-of-someone-who-tries-a-release';
const cwd = mkdtempSync(join(tmpdir(), 'connect4-release-'));
const env = { ...process.env, CONNECT4_STORE: 'data/store.db', CONNECT4_BACKUP_TO: 'backups' };

function command(program, args) {
  const file = readdirSync(release).find((name) => parse(name).name === program);
  const [first, ...rest] = [...emulator, resolve(release, file), ...args];
  return [first, rest, { cwd, env }];
}

const run = async (program, ...args) => (await promisify(execFile)(...command(program, args))).stdout;

async function start(t, port = 0) {
  const child = spawn(...command('connect4', ['--listen', `127.0.0.1:${port}`]));
  child.stderr.pipe(process.stderr);
  t.after(() => child.kill('SIGKILL'));
  const [line] = await once(createInterface(child.stdout), 'line');
  const url = line.split(' ').at(-1);
  const stop = (signal) => child.kill(signal) && once(child, 'exit');
  return { url, port: Number(new URL(url).port), stop };
}

test('a release', async (t) => {
  t.after(() => rmSync(cwd, { recursive: true }));
  for (const program of ['connect4', 'connect4-bots']) assert.match(await run(program, '--version'), /\([0-9a-f]{12}/);

  let server = await start(t);
  await eventually(() => assert.ok(readdirSync(join(cwd, 'backups')).some((name) => name.endsWith('.db'))));
  const hello = { key: KEY };
  const { room, token } = await connectBot(t, server, { hello, type: 'create', name: 'Bo', first: 'guest' });
  const comeBack = () => connectBot(t, server, { hello, type: 'join', room, token });
  const page = await visit(t, `${server.url}/r/${room}`);
  await button(page, 'Start').click();
  await page.getByText('You are Player 1', { exact: true }).waitFor();
  await playBot(page, await comeBack(), RED_WINS.slice(0, 4));

  await server.stop('SIGKILL');
  server = await start(t, server.port);
  const bot = await comeBack();
  await bot.until((state) => state.moves === RED_WINS.slice(0, 4) && state.players[0].connected);
  await playBot(page, bot, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);
  assert.equal((await fetch(`${server.url}/api/rooms/${room}/games/1/board.png`)).status, 200);
  assert.match(await run('connect4', 'health', '--listen', `127.0.0.1:${server.port}`), /is healthy/);

  assert.match(await run('connect4', 'backup', 'backups/copy.db'), /1 room and 1 finished game/);
  const erasure = { method: 'DELETE', headers: { authorization: `Bearer ${KEY}` } };
  assert.equal((await fetch(`${server.url}/api/me`, erasure)).status, 204);
  assert.deepEqual(await server.stop('SIGINT'), [0, null]);
  assert.match(await run('connect4', 'restore', 'backups/copy.db'), /will repeat the erasures/);
  server = await start(t);
  const game = await (await fetch(`${server.url}/api/rooms/${room}/games/1`)).json();
  assert.deepEqual([game.moves, game.players[1]], [RED_WINS, 'Guest']);

  const play = () => run('connect4-bots', 'play', '--level', 'easy', '--url', server.url);
  for (const said of await Promise.all([play(), play()])) assert.match(said, /Moves: \d{7,}/);
  assert.match(await run('connect4-bots', 'match', 'easy', 'random', '--games', '2'), /easy/);
  await server.stop('SIGINT');
});
