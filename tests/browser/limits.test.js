// A limit's refusal reaches the reader, with its name and its wait. With SCREENSHOTS=FOLDER it also saves a picture of each.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { botGame, connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { enter, enterBot, makeEvent } from './support/events.js';
import { layoutFaults } from './support/layout.js';
import { RED_WINS, expectAbsent, expectStatus, expectText } from './support/page.js';
import { againstBot } from './support/rooms.js';
import { NARROW, picture } from './support/rough.js';
import { startServer } from './support/server.js';

const limited = (t, ...args) => startServer(t, { args: ['--limit-exempt', 'none', ...args] });

async function expectShown(page, text, name) {
  await expectText(page, text);
  await picture(page, name);
}

test('a line that a limit holds back has the reason beside it, until all have gone through in order', async (t) => {
  const { page, bot } = await againstBot(t, { server: await limited(t, '--chat-rate', '2/4s'), ...NARROW });
  const lines = [...'abcd'];
  // They are written at one go, so that a slow machine cannot keep within the limit.
  await page.getByLabel('Message').evaluate((input, lines) => lines.forEach((value) => Object.assign(input, { value }).form.requestSubmit()), lines);
  await expectShown(page, /too quickly\. The wait is/, 'a line that waits');
  await eventually(() => assert.deepEqual(bot.lines, lines));
  await expectAbsent(page.locator('.unsent p').first());
  await page.getByLabel('Message').fill('\ufffc');
  await page.getByLabel('Message').press('Enter');
  await eventually(async () => assert.equal(await page.getByLabel('Message').inputValue(), '\ufffc'));
});

test('an entrant whose address has had its games is told the limit, and the wait counts down', async (t) => {
  const server = await limited(t, '--pairing-rate', '1/10m');
  const event = await makeEvent(server, { rest_s: 0 });
  const page = await visit(t, null, NARROW);
  await page.clock.install();
  await enter(page, `${server.url}/e/${event.code}`, 'Ada');
  const bot = await enterBot(t, server, event.code, 'Bo');
  await event.start();
  await bot.until(() => true);
  bot.send('resign');
  await expectStatus(page, /limit on games/);
  await expectShown(page, /The wait ends in \d+:\d\d\./, 'an entrant who waits');
  assert.deepEqual(await page.evaluate(layoutFaults), []);
  const wait = page.getByText('The wait ends in');
  const before = await wait.textContent();
  await page.clock.runFor(1000);
  await eventually(async () => assert.notEqual(await wait.textContent(), before));
});

test('every page whose socket is refused names the limit', async (t) => {
  const server = await limited(t, '--sockets-per-address', '1');
  const event = await makeEvent(server);
  const { room } = await connectBot(t, server, { type: 'create' });
  const page = await visit(t, null, NARROW);
  const paths = { start: '/', search: '/?seek=untimed', room: `/r/${room}?watch`, event: `/e/${event.code}`, wall: '/tv', embed: `/embed/${room}` };
  for (const [name, path] of Object.entries(paths)) {
    await page.goto(server.url + path);
    await expectShown(page, /too many sockets open\. The wait is .* Trying again/, `no socket for the ${name}`);
  }
});

test('a limit on what a page fetches by itself is named too', async (t) => {
  const server = await startServer(t);
  const [event, { room }] = [await makeEvent(server), await botGame(t, server, RED_WINS)];
  const page = await visit(t, null, NARROW);
  const json = { code: 'rate_limited', message: 'Your address has made too many requests. The wait is 9 seconds.', retry_after_ms: 9000 };
  await page.route(/\/(api\/|qr)/, (route) => route.fulfill({ status: 429, json }));
  for (const path of ['/', `/r/${room}`, `/r/${room}/1`, `/embed/${room}/1`, `/e/${event.code}?projector`]) {
    await page.goto(server.url + path);
    await expectShown(page, json.message, `no answer for ${path.replace(/\W/g, ' ')}`);
  }
  for (const file of ['engine_bg.wasm', 'rules_bg.wasm']) {
    await page.context().route(`**/${file}`, (route) => route.fulfill({ status: 429, json }));
    await page.goto(`${server.url}/analysis`);
    await expectShown(page, `The ${file.split('_')[0]} could not be loaded. ${json.message}`, file);
  }
});
