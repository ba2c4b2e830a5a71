import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { button, expectText } from './support/page.js';
import { againstBot, host, roomOf } from './support/rooms.js';
import { startServer } from './support/server.js';

async function say(page, text) {
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
}

function expectLines(page, lines) {
  return eventually(async () => assert.deepEqual(await page.getByRole('log').locator('p').allTextContents(), lines));
}

test("spectators' lines are kept from the players, and a player can mute the chat", async (t) => {
  const { page, bot } = await againstBot(t);
  const watcher = await visit(t, `${page.url()}?watch`);
  await say(watcher, 'play 4!');
  await expectLines(watcher, ['Guest (watching) play 4!']);
  await say(page, 'good luck');
  await expectLines(page, ['Ada good luck']);

  await button(page, 'Mute chat').click();
  bot.send('chat', { text: 'unwelcome' });
  bot.send('draw');
  await expectLines(watcher, ['Guest (watching) play 4!', 'Ada good luck', 'Bo unwelcome']);
  await button(page, 'Decline').click();
  await bot.until((state) => !state.offer);
  await button(page, 'Unmute chat').click();
  bot.send('chat', { text: 'sorry' });
  await expectLines(page, ['Ada good luck', 'Bo sorry']);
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
