// What each release left in a browser and in its store opens whole. try-upgrade.js wrote these fixtures.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { expectAllToGoOn } from './support/after-upgrade.js';
import { eventually, visit } from './support/browser.js';
import { keyOf } from './support/players.js';
import { ROOT, THIS_RELEASE, scratch, start } from './support/release.js';
import { HOST } from './support/server.js';

const fixture = (release, ending) => join(ROOT, `tests/fixtures/site-${release}.${ending}`);
const keptBy = (release) => JSON.parse(readFileSync(fixture(release, 'json'), 'utf8'));

/** Without this, the rooms would rightly have expired by now. */
function keepFresh(store) {
  const script = 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])';
  execFileSync('python3', ['-c', script, store, 'UPDATE rooms SET expires_at = 4e9']);
}

// Release 3 keeps rooms and events much as release 2 does, so only the long form goes through them again.
for (const [release, since] of [[1, 1], [2, 1], [3, process.env.CONNECT4_PROOF === 'full' ? 1 : 3]]) {
  test(`what release ${release} left in a browser and a store goes on to its end`, async (t) => {
    const { facts, localStorage, tabs } = keptBy(release);
    const store = join(scratch(t), 'store.db');
    copyFileSync(fixture(release, 'db'), store);
    keepFresh(store);
    const server = await start(t, THIS_RELEASE, store);
    const page = await visit(t, null, { storageState: { cookies: [], origins: [{ origin: server.url, localStorage }] } });
    async function reload(name) {
      await page.goto(`${server.url}/robots.txt`);
      await page.evaluate(({ path, state, session }) => {
        sessionStorage.clear();
        Object.assign(sessionStorage, session);
        history.replaceState(state, '', path);
      }, tabs[name]);
      await page.reload();
      return page;
    }
    await expectAllToGoOn(t, server, facts, reload, since);
  });
}

test("release 3's cookie gives the key back", async (t) => {
  const { facts, cookies: kept } = keptBy(3);
  const server = await start(t, THIS_RELEASE, 'memory');
  const cookies = kept.map((cookie) => ({ ...cookie, name: cookie.name.replace('PORT', server.port), domain: HOST }));
  const page = await visit(t, server.url, { storageState: { cookies, origins: [] } });
  await eventually(async () => assert.equal(await keyOf(page), facts.key));
});

test('an offline copy of the computer alone, as release 1 made it, is replaced by one that has the computer', async (t) => {
  const server = await start(t, THIS_RELEASE, 'memory');
  const page = await visit(t, `${server.loopbackUrl}/robots.txt`);
  await page.evaluate(async () => (await caches.open('/assets/of-release-1')).put('/computer', new Response()));
  // This page asks for no copy of its own.
  await page.evaluate(() => navigator.serviceWorker.register('/service-worker.js').then(() => {}));
  await eventually(async () => assert.ok(await page.evaluate(() => Boolean(navigator.serviceWorker.controller))));
  const kept = await page.evaluate(async () => [await caches.has('/assets/of-release-1'), Boolean(await caches.match('/computer', { ignoreVary: true }))]);
  assert.deepEqual(kept, [false, true]);
});
