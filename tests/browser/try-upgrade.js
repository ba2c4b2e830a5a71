// Upgrades one server, and a cluster, from an earlier release while two people play a timed game in
// its pages. It needs that release's binary, so it is run by hand:
//
//   CONNECT4_OLD_BIN=/path/to/connect4 node --test tests/browser/try-upgrade.js
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { visit } from './support/browser.js';
import { button, expectBoard, expectHeadings, RED_WINS } from './support/page.js';
import { playBot } from './support/rooms.js';

const ROOT = resolve(import.meta.dirname, '../..');
const NEW = resolve(ROOT, process.env.CONNECT4_BIN ?? 'target/debug/connect4');
const OLD = process.env.CONNECT4_OLD_BIN ?? assert.fail('set CONNECT4_OLD_BIN to the earlier release');

function launch(t, binary, store, port) {
  const child = spawn(binary, ['--listen', `127.0.0.1:${port}`, '--store', store]);
  t.after(() => child.kill('SIGKILL'));
  return child;
}

async function start(t, binary, store, port = 0) {
  const child = launch(t, binary, store, port);
  const [line] = await once(createInterface(child.stdout), 'line');
  const loopbackUrl = line.split(' ').at(-1);
  const stop = () => child.kill('SIGTERM') && once(child, 'exit');
  return { loopbackUrl, port: Number(new URL(loopbackUrl).port), stop };
}

async function upgrade(t, store, { nodes, refusal }) {
  const old = [];
  while (old.length < nodes) old.push(await start(t, OLD, store));
  const clock = { initial_s: 60, increment_s: 0 };
  const host = await connectBot(t, old.at(-1), { type: 'create', name: 'Bo', clock });
  const { room, token } = host;
  const page = await visit(t, `${old[0].loopbackUrl}/r/${room}`);
  await button(page, 'Start').click();
  await button(page, 'Reset').waitFor();
  // A rematch puts the page in seat 1.
  host.send('resign');
  host.send('restart');
  await button(page, 'Restart').click();
  await page.getByText('You are Player 1').waitFor();
  await playBot(page, host, RED_WINS.slice(0, 2));

  const early = launch(t, NEW, store, 0);
  assert.match(await text(early.stderr), refusal);
  await playBot(page, host, RED_WINS.slice(0, 4));

  await Promise.all(old.map((node) => node.stop()));
  const upgraded = await Promise.all(old.map((node) => start(t, NEW, store, node.port)));
  const bot = await connectBot(t, upgraded.at(-1), { type: 'join', room, token });
  // The earlier release's page plays on by itself, and a reload brings the new one to the same seat.
  await bot.until((state) => state.players[0].connected);
  await playBot(page, bot, RED_WINS.slice(0, 6));
  await page.reload();
  await expectBoard(page, RED_WINS.slice(0, 6));
  await page.getByText('You are Player 1').waitFor();
  await playBot(page, bot, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);
  assert.equal((await fetch(`${upgraded[0].loopbackUrl}/api/rooms/${room}/games/1`)).status, 200);
  return { room, upgraded };
}

function scratch(t, cleanUp = () => {}) {
  const folder = mkdtempSync(join(tmpdir(), 'connect4-upgrade-'));
  t.after(() => {
    cleanUp(folder);
    rmSync(folder, { recursive: true });
  });
  return folder;
}

test('one server on SQLite, and back again', async (t) => {
  const store = join(scratch(t), 'store.db');
  const { room, upgraded } = await upgrade(t, store, { nodes: 1, refusal: /locked/ });
  await upgraded[0].stop();
  execFileSync(NEW, ['restore', `${store}-before-upgrade`, '--store', store]);
  const { loopbackUrl } = await start(t, OLD, store);
  assert.equal((await (await fetch(`${loopbackUrl}/api/rooms/${room}`)).json()).moves, RED_WINS.slice(0, 4));
});

test('two nodes on PostgreSQL', (t) => {
  const postgres = (...words) => execFileSync(join(ROOT, 'tests/postgres'), words, { encoding: 'utf8' }).trim();
  const url = postgres('start', scratch(t, (folder) => postgres('crash', folder)));
  return upgrade(t, `${url}/postgres`, { nodes: 2, refusal: /Stop them all first/ });
});
