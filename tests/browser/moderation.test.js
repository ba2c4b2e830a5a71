// A troll from the report to the restriction's end, on narrow phones and with the limits on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible, expectTouchable } from './support/access.js';
import { connectBot } from './support/bot.js';
import { eventually, visit } from './support/browser.js';
import { enterBot, makeEvent } from './support/events.js';
import { layoutFaults } from './support/layout.js';
import { button, expectAbsent, expectText } from './support/page.js';
import { overviewOf, keyOf } from './support/players.js';
import { acceptInvite, host, roomOf, seek } from './support/rooms.js';
import { NARROW, picture } from './support/rough.js';
import { startServer } from './support/server.js';

const TOKEN = 'the-secret-of-the-operatör';
const RUDE = '<b>WWWWWWWWWWWWWWWWWWWWW';
const INSULT = `<img src=x> ${'oaf'.repeat(30)}`;
const dialog = (page) => page.getByRole('dialog');

async function expectSound(page, name) {
  await picture(page, name);
  await page.evaluate(() => scrollTo(0, 0));
  assert.deepEqual(await page.evaluate(layoutFaults), []);
}

async function say(page, text) {
  await page.getByLabel('Message').fill(text);
  await page.getByLabel('Message').press('Enter');
}

async function confirm(page, within, label) {
  await button(within, label).first().press('Enter');
  await button(dialog(page), label).press('Enter');
  await expectAbsent(dialog(page));
}

test('a troll is reported, blocked, restricted and told so', async (t) => {
  const server = await startServer(t, { durable: true, args: ['--limit-exempt', 'none', '--admin-token', TOKEN] });
  const troll = await visit(t, server.url, NARROW);
  const ada = await visit(t, await host(troll, RUDE), NARROW);
  await acceptInvite(ada, 'Ada');
  await say(troll, INSULT);
  await ada.getByRole('log').getByText(INSULT).waitFor();
  const event = await makeEvent(server, { name: 'An oafish cup' });
  await enterBot(t, server, event.code, 'Oaf the second');

  await button(ada, 'Report').press('Enter');
  await ada.getByLabel('What is wrong?').fill('They <i>insult</i> me');
  await expectSound(ada, 'the report dialog');
  await button(ada, 'Send report').press('Enter');
  await dialog(ada).getByText('Your report is waiting').waitFor();
  await button(ada, 'Block your opponent').press('Enter');
  await dialog(ada).getByText(/^Blocked/).waitFor();
  await expectAccessible(ada);
  await button(ada, 'Close').press('Enter');
  await expectAbsent(ada.getByRole('log').getByText(INSULT));
  assert.equal((await overviewOf(server, await keyOf(ada))).blocked.length, 1);
  const room = roomOf(ada);
  await ada.goto(`${server.url}/e/${event.code}`);
  await button(ada, 'Report').press('Enter');
  await button(ada, 'Send report').press('Enter');
  await dialog(ada).getByText('Your report is waiting').waitFor();

  const admin = ada;
  await admin.goto(`${server.url}/admin`);
  for (const [token, answer] of [['a-wrong-token', /not this server's admin token/], [TOKEN, 'Reports (2)']]) {
    await admin.getByLabel('Admin token').fill(token);
    await button(admin, 'Sign in').press('Enter');
    await expectText(admin, answer);
    await expectSound(admin, `admin, ${token === TOKEN ? 'signed in' : 'refused'}`);
  }
  await expectText(admin, 'Disk free');
  const report = admin.getByRole('article').filter({ hasText: 'They <i>insult</i> me' });
  await report.getByText(INSULT).waitFor();
  await confirm(admin, report.getByRole('listitem').filter({ hasText: RUDE }), 'Restrict');
  await admin.getByLabel('Part of a name').fill('OAF');
  await button(admin, 'Search').press('Enter');
  const results = admin.locator('.results');
  await results.getByText('Oaf the second').waitFor();
  await button(results.getByRole('article'), 'Open').press('Enter');
  await button(results, 'Close room').waitFor();
  await expectText(admin, 'Newcomers at their address');
  await expectTouchable(admin);
  await expectAccessible(admin);
  if (process.env.SCREENSHOTS) await admin.screenshot({ path: `${process.env.SCREENSHOTS}/admin, whole.png`, fullPage: true });

  await say(troll, 'More');
  await expectText(troll, /The operator has restricted you\. You cannot chat until/);
  await confirm(admin, results, 'Close room');
  await expectAbsent(results.getByText(INSULT));
  assert.equal((await fetch(`${server.loopbackUrl}/api/rooms/${room}`)).status, 404);
  await confirm(admin, report, 'Dismiss');
  await expectText(admin, 'Reports (1)');

  await troll.goto(`${server.url}/me`);
  await dialog(troll).getByText('The operator of this site has restricted you.').waitFor();
  await expectSound(troll, 'a restricted player is told');
  await troll.goto(`${server.url}/?seek=180-2`);
  await expectText(troll, /You cannot use quick match/);
  await button(troll, 'Start').waitFor();
  assert.equal(await troll.getByLabel('Your name').count(), 0);

  const pupil = await visit(t, server.url, NARROW);
  await host(pupil, 'Pupil');
  await dialog(pupil).getByText('It need not be anything that you did.').waitFor();
  await picture(pupil, 'a newcomer at the address is told');
  await confirm(admin, admin, 'Lift');
  await expectText(admin, 'Nobody is restricted.');
  await troll.reload();
  await troll.getByLabel('Your name').waitFor();
  await seek(troll, 'Reformed');
  await eventually(async () => assert.match(await (await fetch(`${server.loopbackUrl}/api/rooms`)).text(), /Reformed/));
});

test('a spectator can block, and is told when nobody would read a report', async (t) => {
  const server = await startServer(t);
  const first = await connectBot(t, server, { hello: { key: 'k'.repeat(22) }, type: 'create', name: RUDE });
  await connectBot(t, server, { type: 'join', room: first.room, name: 'Bo' });
  const page = await visit(t, `${server.url}/r/${first.room}?watch`, NARROW);
  await button(page, 'Report').press('Enter');
  await dialog(page).getByText('nobody would read a report').waitFor();
  await expectSound(page, "a spectator's dialog");
  await button(page, 'Block player 2, Bo').press('Enter');
  await dialog(page).getByText('cannot be blocked').waitFor();
  await button(page, `Block player 1, ${RUDE}`).press('Enter');
  await dialog(page).getByText(/^Blocked/).waitFor();
  await page.goto(`${server.url}/me`);
  await button(page, 'Unblock').waitFor();
});
