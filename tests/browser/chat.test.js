import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { PHONE, eventually, visit } from './support/browser.js';
import { button, expectBoard, expectStatus, expectText } from './support/page.js';
import { startRelay } from './support/relay.js';
import { againstBot, host, playBot, roomOf } from './support/rooms.js';
import { roughStage } from './support/rough.js';
import { startServer } from './support/server.js';

async function say(page, text) {
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
}

function expectLines(page, lines) {
  return eventually(async () => assert.deepEqual(await page.getByRole('log').locator('p').allTextContents(), lines));
}

test("players and spectators do not hear each other, and a player can mute the chat", async (t) => {
  const { page, bot } = await againstBot(t);
  const watcher = await visit(t, `${page.url()}?watch`);
  await say(watcher, 'play 4!');
  const advice = await watcher.getByRole('log').locator('p').textContent();
  assert.match(advice, /^Guest \d{4} \(watching\) play 4!$/);
  await say(page, 'good luck');
  await expectLines(page, ['Ada good luck']);

  await button(page, 'Mute chat').click();
  bot.send('chat', { text: 'unwelcome' });
  bot.send('draw');
  await button(page, 'Decline').click();
  await bot.until((state) => !state.offer);
  await expectLines(page, ['Ada good luck']);
  await button(page, 'Unmute chat').click();
  bot.send('chat', { text: 'sorry' });
  await expectLines(page, ['Ada good luck', 'Bo unwelcome', 'Bo sorry']);
  bot.send('resign');
  await expectStatus(watcher, /Ada.* won/);
  await expectLines(watcher, [advice]);
});

test('spectators with no name are told apart, also after a reload', async (t) => {
  const server = await startServer(t);
  const { room } = await connectBot(t, server, { type: 'create' });
  const watch = (chance) => visit(t, `${server.url}/r/${room}?watch`, { init: `Math.random = () => (sessionStorage.length ? 0.9 : ${chance})` });
  const [one, other] = [await watch(0), await watch(0.5)];
  await one.getByLabel('Message').waitFor();
  await say(other, 'hi');
  await expectLines(other, ['Guest 5500 (watching) hi']);
  await one.reload();
  await say(one, 'ho');
  await expectLines(other, ['Guest 5500 (watching) hi', 'Guest 1000 (watching) ho']);
});

test('a spectator can give a name, and still counts once', async (t) => {
  const { page, bot } = await againstBot(t);
  const watcher = await visit(t, `${page.url()}?watch`);
  await watcher.getByLabel('Your name').fill('Cy');
  await watcher.keyboard.press('Enter');
  await say(watcher, 'hello');
  await expectLines(watcher, ['Cy (watching) hello']);
  await watcher.getByLabel('Your name').fill('Di');
  await say(watcher, 'again');
  await expectLines(watcher, ['Cy (watching) hello', 'Di (watching) again']);
  await page.keyboard.press('4');
  await bot.until((state) => state.moves === '4' && state.spectators === 1);
});

test('names and lines show as typed: on the page, in its title and in the lobby', async (t) => {
  const server = await startServer(t);
  const lobby = await visit(t, server.url);
  const page = await visit(t, null);
  for (const [mine, theirs] of [['Zoë Ångström', 'مريم (1)'], ['👩‍👩‍👧‍👦🇳🇴', '<script>x()</script>']]) {
    await page.goto(server.url);
    await page.getByLabel('List it with the public games').check();
    await host(page, mine);
    const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: theirs });
    await eventually(async () => assert.deepEqual(await page.locator('.seat .name').allTextContents(), [mine, theirs]));
    bot.send('chat', { text: '<img src=x onerror=x()> &amp;' });
    await expectLines(page, [`${theirs} <img src=x onerror=x()> &amp;`]);
    await page.keyboard.press('4');
    await eventually(async () => assert.equal(await page.title(), `${mine} v ${theirs} · Connect Four`));
    await expectText(lobby, `${mine} v ${theirs}`);
  }
});

test('a name is limited in characters, as the server counts them', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.url);
  await host(page, '🦊'.repeat(30));
  assert.equal(await page.locator('.seat .name').first().textContent(), '🦊'.repeat(24));
});

test('typing in the chat never plays, whatever was clicked there last', async (t) => {
  const { page, bot } = await againstBot(t);
  await page.getByLabel('Message').fill('back in');
  for (const control of [button(page, 'Send'), page.getByRole('log'), page.getByRole('heading', { name: 'Chat' }), button(page, 'Mute chat')]) {
    await control.click();
    await page.keyboard.type('5 min');
    assert.equal(await page.getByLabel('Message').inputValue(), '5 min');
    await page.getByLabel('Message').clear();
  }
  await say(page, 'done');
  await eventually(() => assert.deepEqual(bot.lines, ['back in', 'done']));
  await expectBoard(page, '');
});

test('new lines are seen: after a mute, and where the chat is off screen', async (t) => {
  const { server, page, bot } = await againstBot(t, { ...PHONE, viewport: { width: 390, height: 560 } });
  bot.send('chat', { text: 'hello there' });
  await page.locator('.notices').getByText('Chat: Bo hello there').waitFor();
  await expectText(page, 'New in the chat');
  for (let line = 2; line <= 9; line++) bot.send('chat', { text: `line ${line}` });
  await page.getByRole('heading', { name: 'Chat (9 new)' }).waitFor();
  await page.getByLabel('Message').scrollIntoViewIfNeeded();
  await page.getByText('New in the chat').waitFor({ state: 'detached' });

  await button(page, 'Mute chat').tap();
  await say(page, 'I can still write');
  await expectLines(page, ['Ada I can still write']);
  await button(page, 'Unmute chat').tap();
  bot.send('chat', { text: 'the last line' });
  await page.getByRole('log').getByText('the last line').waitFor();
  await eventually(async () => assert.ok(await page.getByRole('log').evaluate((log) => log.scrollTop > 0 && log.scrollHeight - log.scrollTop - log.clientHeight < 2)));

  await button(page, 'Mute chat').tap();
  await page.reload();
  await button(page, 'Unmute chat').waitFor();
  await page.goto(server.url);
  await host(page, 'Ada');
  await connectBot(t, server, { type: 'join', room: roomOf(page) });
  await button(page, 'Mute chat').waitFor();
});

test('chat and a draft outlast a reload and a restart, and no line shows twice', async (t) => {
  const server = await startServer(t, { durable: true });
  const relay = await startRelay(t, server);
  const { page, bot } = await againstBot(t, { server, site: relay });
  await say(page, 'one');
  await expectLines(page, ['Ada one']);
  bot.send('chat', { text: 'one' });
  await page.getByLabel('Message').fill('half a thou');
  await expectLines(page, ['Ada one', 'Bo one']);
  await page.reload();
  await expectLines(page, ['Ada one', 'Bo one']);
  assert.equal(await page.getByLabel('Message').inputValue(), 'half a thou');

  await server.stop('SIGTERM');
  await expectText(page, 'No connection');
  await say(page, 'written offline');
  await expectText(page, 'Not sent yet: written offline');
  await server.start();
  await expectLines(page, ['Ada one', 'Bo one', 'Ada written offline']);

  const back = await connectBot(t, server, { type: 'join', room: bot.room, token: bot.token });
  relay.swallow();
  back.send('chat', { text: 'while you were off' });
  await eventually(() => assert.deepEqual(back.lines, ['while you were off']));
  await say(page, 'lost on the way');
  await page.reload();
  await expectLines(page, ['Ada one', 'Bo one', 'Ada written offline', 'Bo while you were off', 'Ada lost on the way']);
});

test("a spectator's line that may have been lost comes back to the field", async (t) => {
  const { server, page } = await againstBot(t);
  const relay = await startRelay(t, server);
  const watcher = await visit(t, null);
  await watcher.clock.install();
  await watcher.goto(`${relay.url}/r/${roomOf(page)}?watch`);
  await expectBoard(watcher, '');
  relay.swallow();
  await say(watcher, 'nice move');
  await watcher.clock.runFor(8500);
  await expectText(watcher, 'Your line may not have been sent');
  assert.equal(await watcher.getByLabel('Message').inputValue(), 'nice move');
});

test('nobody can be mistaken for the reader, or for the other player', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  for (const [mine, theirs, shown, lines] of [
    ['Ada', 'You', ['Ada', '“You”'], ['Ada hi', '“You” (opponent) ho']],
    ['Ada', 'Y\u043eu', ['Ada', '“Y\u043eu”'], ['Ada hi', '“Y\u043eu” (opponent) ho']],
    ['Ada', 'Player 1', ['Ada', '“Player 1”'], ['Ada hi', '“Player 1” (opponent) ho']],
    ['Sam', 'sam\u200b', ['Sam', 'sam\u200b'], ['Sam (you) hi', 'sam\u200b (opponent) ho']],
    ['', '\u3164', ['Guest', 'Guest'], ['Guest (you) hi', 'Guest (opponent) ho']],
  ]) {
    await page.goto(server.url);
    await host(page, mine);
    const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: theirs });
    await expectStatus(page, /Your turn/);
    await playBot(page, bot, '44');
    assert.deepEqual(await page.locator('.seat .name').allTextContents(), shown);
    await say(page, 'hi');
    await eventually(() => assert.equal(bot.lines.length, 1));
    bot.send('chat', { text: 'ho' });
    await expectLines(page, lines);
    await button(page, 'Resign').click();
    await button(page, 'Yes, resign').press('Enter');
    await expectStatus(page, /^Player 2 won by resignation$/);
  }
});

test('a reload keeps the conversation as it was: what is read, what is muted, and what spectators said', async (t) => {
  const { server, page, site } = await roughStage(t);
  await page.goto(site);
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await page.setViewportSize({ width: 320, height: 480 });
  await expectStatus(page, /Your turn/);
  const expectTitle = (name) => page.getByRole('heading', { name, exact: true }).waitFor();
  async function reloadAtTheTop() {
    await page.evaluate(() => scrollTo(0, 0));
    await page.reload();
  }
  for (const text of ['hi', 'hi', 'there']) bot.send('chat', { text });
  await expectTitle('Chat (3 new)');
  await reloadAtTheTop();
  await expectTitle('Chat (3 new)');
  await page.getByLabel('Message').scrollIntoViewIfNeeded();
  await expectTitle('Chat');
  await reloadAtTheTop();
  const lines = ['Bo hi', 'Bo hi', 'Bo there', 'Bo hi'];
  await expectLines(page, lines.slice(0, 3));
  bot.send('chat', { text: 'hi' });
  await expectTitle('Chat (1 new)');

  await button(page, 'Mute chat').press('Enter');
  await page.reload();
  await button(page, 'Unmute chat').press('Enter');
  await expectLines(page, lines);

  await page.goto(`${page.url()}?watch`);
  await say(page, 'first');
  await expectLines(page, ['Ada (watching) first']);
  bot.send('rename', { name: 'Bob' });
  await page.getByLabel('Your name').fill('Cy');
  await say(page, 'second');
  await expectLines(page, ['Ada (watching) first', 'Cy (watching) second']);
  await page.reload();
  await expectLines(page, ['Ada (watching) first', 'Cy (watching) second']);
});
