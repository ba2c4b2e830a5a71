// Follows docs/playing.md. Whatever a section has in bold must be on a page that its steps lead to.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, clickColumn, expectBoard, expectStatus, link } from './support/page.js';
import { keyOf, pastOpponent, slowGame } from './support/players.js';
import { USUAL_CLOCK, host, playBot, roomOf, rows, seek } from './support/rooms.js';
import { startServer } from './support/server.js';

const GUIDE = readFileSync(new URL('../../docs/playing.md', import.meta.url), 'utf8');

/** Runs in the page: the words of its controls and headings. */
function namesOnPage() {
  const shown = [...document.querySelectorAll('a, button, label, select, h2')].filter((element) => element.checkVisibility());
  return shown.flatMap((element) => [...(element.options ?? [element])]).map((element) => element.textContent);
}

/** By heading. `look` notes the names on the page, once the one that it is given is among them. */
const STEPS = {
  async 'Your first game'({ t, server, page, site, look }) {
    await page.goto(site);
    await look('Room code');
    await host(page, 'Ada');
    await look('Copy');
    const bot = await connectBot(t, server, { hello: { key: 'b'.repeat(22) }, type: 'join', room: roomOf(page), name: 'Bo' });
    await expectStatus(page, /Your turn/);
    await playBot(page, bot, RED_WINS);
    await look('Restart');
    await page.goto(site);
    await look('Your games');
  },
  async 'During a game'({ t, server, page, look }) {
    await host(page, 'Ada');
    const bot = await connectBot(t, server, { type: 'join', room: roomOf(page) });
    await look('Call off');
    await playBot(page, bot, '44');
    bot.send('draw');
    await look('Accept');
    await button(page, 'Accept').press('Enter');
    await expectStatus(page, /tie/);
  },
  async 'Playing a stranger'({ t, server, page, site, look }) {
    await page.goto(site);
    await look('Anyone');
    await seek(page, 'Ada');
    await look('Play the computer meanwhile');
    const bot = await connectBot(t, server, { type: 'quick', clock: USUAL_CLOCK });
    await look('Call off');
    bot.send('abort');
    await look('Find another opponent');
  },
  async 'Playing the computer, or on one device'({ page, site, look }) {
    await page.goto(site);
    await page.getByRole('radio', { name: 'The computer' }).check();
    await look('Level');
    await button(page, 'Start').press('Enter');
    await look('Hint');
    await clickColumn(page, 4);
    await button(page, 'Reset').press('Enter');
    await look('Bring back the last game');
  },
  async 'Other rules'({ page, site, look }) {
    await page.goto(site);
    for (const rules of ['Large', 'Custom']) await page.getByLabel('Rules').selectOption(rules);
    await look('Opening');
    await page.getByRole('radio', { name: 'The computer' }).check();
    await look('Level');
    await page.getByRole('radio', { name: 'One device' }).check();
    await button(page, 'Start').press('Enter');
    await expectBoard(page, '', '9x9');
    await clickColumn(page, 5);
    await look('Swap');
  },
  async 'A game over several days'({ t, server, page, site, look }) {
    const key = await keyOf(page);
    await (await pastOpponent(t, server, key, 'Cy')).challenge();
    await slowGame(t, server, key, 'Di', '4', { days: 3 });
    await page.goto(site);
    await look('Block');
    await rows(page, 'Your games').filter({ hasText: 'Di' }).press('Enter');
    await expectStatus(page, /Your turn/);
    await clickColumn(page, 4);
    await look('Next game');
    await page.goto(`${site}/me`);
    await look('Turn on notices');
    await button(page, 'Block').press('Enter');
    await look('Unblock');
  },
  async Ratings({ page, site, look }) {
    await page.goto(site);
    await look('Rated');
    await link(page, 'Leaderboards').press('Enter');
    await look('Join the leaderboards');
  },
  async 'Getting better'({ page, site, look }) {
    await page.goto(`${site}/me`);
    await look('Check my games');
    await look('Analyse');
    await link(page, 'Analyse').last().press('Enter');
    await button(page, 'Previous move').press('Enter');
    await look('Solve as puzzles');
    await page.goto(`${site}/puzzles`);
    await look('Show the answer');
  },
  async 'Keeping your games'({ page, site, look }) {
    await page.goto(`${site}/me`);
    await look('Download CSV');
  },
};

test("every control and page that the players' guide names is there", async (t) => {
  const server = await startServer(t);
  // Only a secure origin offers notices, and a browser without windows refuses them unasked.
  const site = server.loopbackUrl;
  const page = await visit(t, null, { init: () => Object.defineProperty(Notification, 'permission', { value: 'default' }), serviceWorkers: 'block' });
  const sections = GUIDE.split(/^## /m).slice(1).map((text) => [text.split('\n')[0], text]);
  assert.deepEqual(sections.map(([heading]) => heading), Object.keys(STEPS));

  for (const [heading, text] of sections) {
    const seen = new Set();
    const look = (awaited) =>
      eventually(async () => {
        const names = await page.evaluate(namesOnPage);
        assert.ok(names.includes(awaited), `${heading}: ${awaited} is not among ${names}`);
        for (const name of names) seen.add(name);
      });
    await STEPS[heading]({ t, server, page, site, look });
    const named = [...text.matchAll(/\*\*(.+?)\*\*/g)].map(([, name]) => name);
    assert.deepEqual(named.filter((name) => !seen.has(name)), [], heading);
  }
  for (const [, path] of GUIDE.matchAll(/`(\/.*?)`/g)) assert.equal((await fetch(site + path)).status, 200, path);
});
