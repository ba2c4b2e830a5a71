// Every wait ends, in an answer or in a message of ours.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, expectBoard, expectHeadings, expectStatus, expectText, link, playAlone } from './support/page.js';
import { startRelay } from './support/relay.js';
import { acceptInvite, host, playBot, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

const isKept = (page, path) => page.evaluate(async (path) => Boolean(await caches.match(path, { ignoreVary: true })), path);
const expectKept = (page, path) => eventually(async () => assert.ok(await isKept(page, path), `${path} is not kept`));
const workerInControl = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

/** Lets the page's time run ahead until `check` passes, since it may set its timer at any moment. */
function hurry(page, check) {
  return eventually(async () => {
    await page.clock.fastForward(11_000);
    await check();
  });
}

async function cutOff(page, server) {
  await server.stop();
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
}

test('after one visit to the start page, the computer and the analysis work with no server', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  await page.clock.install();
  await page.goto(server.loopbackUrl);
  await hurry(page, async () => assert.ok(await isKept(page, '/analysis')));
  await cutOff(page, server);
  await page.goto(`${server.loopbackUrl}/computer?level=perfect&seat=2`);
  await expectBoard(page, '4');
  await page.goto(`${server.loopbackUrl}/local`);
  await playAlone(page, RED_WINS);
  await link(page, 'Analyse').click();
  await expectText(page, 'The game turned at move 4');
  await page.goto(`${server.loopbackUrl}/computer?board=9x9&pop_out&seat=2`);
  await page.locator('.player').waitFor();
  await button(page, 'How to play').click();
  await page.getByText('pop one of your own').waitFor();
});

test('the engine is not fetched ahead until an online game has ended', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  // The messages to the service worker, which fetches the rest when it gets one.
  await page.addInitScript(() => {
    const { postMessage } = ServiceWorker.prototype;
    ServiceWorker.prototype.postMessage = function (message) {
      window.asked = true;
      postMessage.call(this, message);
    };
  });
  await page.clock.install();
  const bot = await connectBot(t, server, { type: 'create' });
  await page.goto(`${server.loopbackUrl}/r/${bot.room}`);
  await workerInControl(page);
  await acceptInvite(page, 'Bo');
  await page.clock.fastForward(60_000);
  assert.equal(await page.evaluate(() => navigator.serviceWorker.ready.then(() => window.asked)), undefined);
  bot.send('resign');
  await expectHeadings(page, ['Player 2 Wins']);
  await hurry(page, async () => assert.ok(await isKept(page, '/analysis')));
});

test('with a server that hangs the copy opens, and a page with no copy says why', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const page = await visit(t, `${relay.loopbackUrl}/local`);
  await expectKept(page, '/analysis');
  await workerInControl(page);
  relay.hang();
  await page.goto(`${relay.loopbackUrl}/computer?seat=2`, { waitUntil: 'commit' });
  await expectStatus(page, /Your turn/);

  relay.close();
  await page.goto(`${relay.loopbackUrl}/r/22222222`);
  await expectHeadings(page, ['The server cannot be reached']);
  await link(page, 'Play on one device').click();
  await expectBoard(page, '');
});

for (const [file, path, message] of [
  ['rules_bg.wasm', '/local', 'The rules could not be loaded'],
  ['engine-worker.js', '/computer?seat=2', 'The engine could not be loaded'],
]) {
  test(`a download of ${file} that hangs is reported, and can be tried again`, async (t) => {
    const server = await startServer(t);
    const page = await visit(t, null);
    let onHeld;
    const held = new Promise((resolve) => (onHeld = resolve));
    await page.context().route(`**/${file}`, onHeld);
    await page.clock.install();
    await page.goto(server.url + path);
    await held;
    await hurry(page, async () => assert.ok(await page.getByText(message).isVisible()));
    await page.context().unroute(`**/${file}`);
    await button(page, 'Try again').click();
    await expectStatus(page, /Your turn|Player 1's turn/);
  });
}

test("a book's download that hangs is reported", async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  await page.context().route('**/moves.bin', () => {});
  // The page's clock does not reach into a worker, so there the timer expires as soon as the book is asked for.
  await page.context().route('**/engine-worker.js', async (route) => {
    const source = await (await fetch(route.request().url().replace(server.url, server.loopbackUrl))).text();
    const hurried = `const { fetch, setTimeout } = self;
      let expire;
      self.setTimeout = (action, ms) => setTimeout((expire = action), ms);
      self.fetch = (url, options) => (String(url).endsWith('.bin') && setTimeout(expire), fetch(url, options));`;
    await route.fulfill({ contentType: 'text/javascript', body: hurried + source });
  });
  await page.goto(`${server.url}/computer?level=perfect&seat=2`);
  await expectText(page, 'The engine could not be loaded');
});

test('a page whose scripts never run says so in the end', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  await page.route('**/packs/*.js', (route) => route.abort());
  await page.goto(`${server.url}/local`);
  assert.equal(await page.getByText('has not loaded').isVisible(), false);
  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
  await expectText(page, 'This page has not loaded');
});

test('with what Safari 15 lacks, online play works and the rest says that the browser is too old', async (t) => {
  const server = await startServer(t);
  const init = () => {
    delete AbortSignal.timeout;
    for (const name of ['compile', 'instantiate', 'instantiateStreaming']) WebAssembly[name] = () => Promise.reject(new EvalError('refused'));
  };
  const page = await visit(t, server.url, { init });
  await host(page, 'Ada');
  await page.getByRole('img', { name: /QR code/ }).waitFor();
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page) });
  await expectStatus(page, /Your turn/);
  await playBot(page, bot, RED_WINS);
  for (const path of ['/local', '/computer', '/analysis']) {
    await page.goto(server.url + path);
    await expectStatus(page, /This browser is too old/);
  }
});
