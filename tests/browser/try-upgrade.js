// Upgrades one server, and a cluster, from an earlier release whose pages are open, with games and
// events in play. It needs that release's binary, so it is run by hand:
//
//   CONNECT4_OLD_BIN=/path/to/connect4 node --test tests/browser/try-upgrade.js
//
// With CONNECT4_KEEP_IN=FOLDER it also writes that release's fixtures for upgrades.test.js.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { constants, copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { expectAllToGoOn, playWith, read } from './support/after-upgrade.js';
import { useRelease } from './support/before-upgrade.js';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { expectStatus } from './support/page.js';
import { ROOT, THIS_RELEASE, launch, scratch, start } from './support/release.js';

const OLD = process.env.CONNECT4_OLD_BIN ?? assert.fail('set CONNECT4_OLD_BIN to the earlier release');
const KEEP_IN = process.env.CONNECT4_KEEP_IN;
const COMPUTER = '/computer?level=easy&seat=2';

/** The browser is at the first node, and the other players at the last. */
async function upgrade(t, store, { nodes = 1, signal, refusal, onceStopped }) {
  const old = [];
  while (old.length < nodes) old.push(await start(t, OLD, store));
  const site = old[0].loopbackUrl;
  const offline = await makeOfflineCopy(t, site);
  const [oldCopy] = await offline.evaluate(() => caches.keys());
  const { tabs, facts } = await useRelease(t, { ...old.at(-1), loopbackUrl: site }, offline.context());
  assert.match(await text(launch(t, THIS_RELEASE, store, 0).stderr), refusal);

  await Promise.all(old.map((node) => node.stop(signal)));
  await onceStopped?.(tabs, facts);
  await expectToPlayOffline(offline);
  const upgraded = await Promise.all(old.map((node) => start(t, THIS_RELEASE, store, node.port)));
  const server = { ...upgraded.at(-1), loopbackUrl: site };

  // The earlier release's page plays on by itself, and a reload brings the new one to the same seat.
  const bot = await connectBot(t, server, { type: 'join', room: facts.playing.room, token: facts.playing.token });
  assert.equal(bot.state.clock.remaining_ms[1], facts.playing.clock.remaining_ms[1]);
  await bot.until((state) => state.players[0].connected);
  await playWith(tabs.playing, bot, '4455');
  bot.close();
  await replaceWorker(offline, oldCopy);
  assert.ok(await offline.evaluate(hasComputer), 'the new offline copy holds less than the old');
  await expectAllToGoOn(t, server, facts, (name) => tabs[name].reload().then(() => tabs[name]));

  await Promise.all(upgraded.map((node) => node.stop()));
  await expectToPlayOffline(offline);
  return facts;
}

async function hasComputer() {
  return Boolean(await caches.match('/computer', { ignoreVary: true }));
}

/** The first release kept a page only if its worker was in control as it was opened. */
async function makeOfflineCopy(t, site) {
  const page = await visit(t, `${site}/local`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.goto(site + COMPUTER);
  await expectStatus(page, /Your turn/);
  await eventually(async () => assert.ok(await page.evaluate(hasComputer)));
  return page;
}

/** Under Playwright, a reload in the instant that one worker replaces another may never end. So this comes before any. */
async function replaceWorker(page, oldCopy) {
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await eventually(async () => assert.equal(await page.evaluate((name) => caches.has(name), oldCopy), false));
}

async function expectToPlayOffline(page) {
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  await page.goto(new URL(COMPUTER, page.url()).href);
  await expectStatus(page, /Your turn/);
}

/** It never writes over a fixture. */
async function keep(store, tabs, facts) {
  const name = join(KEEP_IN, `site-${facts.release}`);
  const { cookies, origins } = await tabs.playing.context().storageState();
  const { port } = new URL(tabs.playing.url());
  const kept = { facts, localStorage: origins[0].localStorage, tabs: {} };
  kept.cookies = cookies.map(({ name, value, path, httpOnly, sameSite }) => ({ name: name.replace(port, 'PORT'), value, path, httpOnly, sameSite }));
  for (const [tab, page] of Object.entries(tabs)) {
    kept.tabs[tab] = await page.evaluate(() => ({ path: location.pathname + location.search, state: history.state, session: { ...sessionStorage } }));
  }
  writeFileSync(`${name}.json`, `${JSON.stringify(kept, null, 1)}\n`, { flag: 'wx' });
  copyFileSync(store, `${name}.db`, constants.COPYFILE_EXCL);
}

test('one server on SQLite', (t) => {
  const store = join(scratch(t), 'store.db');
  return upgrade(t, store, { refusal: /locked/, onceStopped: (tabs, facts) => KEEP_IN && keep(store, tabs, facts) });
});

test('one that was killed, and back again', async (t) => {
  const store = join(scratch(t), 'store.db');
  const { playing } = await upgrade(t, store, { signal: 'SIGKILL', refusal: /locked/ });
  execFileSync(THIS_RELEASE, ['restore', `${store}-before-upgrade`, '--store', store]);
  assert.equal((await read(await start(t, OLD, store), `/api/rooms/${playing.room}`)).moves, '44');
});

test('two nodes on PostgreSQL', (t) => {
  const postgres = (...words) => execFileSync(join(ROOT, 'tests/postgres'), words, { encoding: 'utf8' }).trim();
  const url = postgres('start', scratch(t, (folder) => postgres('crash', folder)));
  return upgrade(t, `${url}/postgres`, { nodes: 2, refusal: /Stop them all first/ });
});
