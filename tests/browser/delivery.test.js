import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, expectBoard, expectHeadings, expectStatus, playAlone } from './support/page.js';
import { startRelay } from './support/relay.js';
import { host, playBot, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

const workerInControl = (page) => eventually(async () => assert.ok(await page.evaluate(() => navigator.serviceWorker.controller)));

// Browsers ask for Brotli, and run a service worker, only on a secure origin.
for (const [origin, site, kB] of [['plain http', 'url', 100], ['a secure origin, offline copy included', 'loopbackUrl', 75]]) {
  test(`a first online game transfers at most ${kB} kB on ${origin}`, async (t) => {
    const server = await startServer(t);
    const relay = await startRelay(t, server);
    const page = await visit(t, relay[site], { wholeBrowser: true });
    const requested = [];
    page.on('request', (request) => requested.push(request.url()));
    if (site === 'loopbackUrl') await workerInControl(page);
    await host(page, 'Ada');
    const bot = await connectBot(t, server, { type: 'join', room: roomOf(page) });
    await expectStatus(page, /Your turn/);
    await playBot(page, bot, RED_WINS);
    const first = relay.bytesToBrowser;
    await page.goto(relay[site]);
    await button(page, 'Start').waitFor();
    const again = relay.bytesToBrowser - first;
    t.diagnostic(`${first} bytes for the first game, ${again} for the next visit`);
    assert.ok(first <= kB * 1000 && again <= 5000);
    assert.deepEqual(requested.filter((url) => url.includes('engine')), []);
  });
}

test('the site is installable, and one-device play works offline without having been opened', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.loopbackUrl, { wholeBrowser: true });
  await workerInControl(page);
  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
  // Every test context is a private window.
  assert.deepEqual(installabilityErrors.filter((error) => error.errorId !== 'in-incognito'), []);
  assert.deepEqual((await devtools.send('Page.getAppManifest')).errors, []);

  await server.stop();
  await devtools.send('Network.clearBrowserCache');
  await page.reload();
  await page.getByRole('radio', { name: 'One device' }).check();
  await button(page, 'Start').click();
  await page.waitForURL('**/local');
  await playAlone(page, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);
});

test('a new release shows at the next load, and replaces the offline copy', async (t) => {
  const server = await startServer(t);
  const [assets] = (await (await fetch(server.loopbackUrl)).text()).match(/\/assets\/\w+/);
  // Serves the real files as a release of this name, in which one sentence differs.
  let release = 'old';
  const site = createServer(async (request, response) => {
    const real = await fetch(server.loopbackUrl + request.url.replace(`/assets/${release}`, assets));
    const [type, caching] = ['content-type', 'cache-control'].map((name) => real.headers.get(name));
    const bytes = Buffer.from(await real.arrayBuffer()).toString('latin1');
    const changed = bytes.replaceAll(assets, `/assets/${release}`).replace('Press Start to play', `The ${release} release`);
    response.writeHead(real.status, { 'content-type': type, 'cache-control': caching }).end(changed, 'latin1');
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const close = () => site.close().closeAllConnections();
  t.after(close);
  const page = await visit(t, `http://127.0.0.1:${site.address().port}/local`);
  async function expectRelease(name) {
    await page.reload();
    await expectBoard(page, '');
    await button(page, 'Reset').click();
    await expectStatus(page, new RegExp(`The ${name} release`));
  }

  await workerInControl(page);
  const puzzles = await page.context().newPage();
  await puzzles.goto(new URL('/puzzles', page.url()).href);
  await eventually(async () => assert.ok(await puzzles.evaluate(async () => Boolean(await caches.match('/puzzles')))));
  await puzzles.close();
  await expectRelease('old');
  release = 'new';
  await expectRelease('new');
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await eventually(async () => assert.deepEqual(await page.evaluate(() => caches.keys()), ['/assets/new']));
  close();
  await expectRelease('new');
  await page.goto(new URL('/puzzles', page.url()).href);
  await expectStatus(page, /to move and win/);
});
