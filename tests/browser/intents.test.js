// What someone has asked for reaches the server after a dead link.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { enter, makeEvent } from './support/events.js';
import { button, expectStatus, expectText } from './support/page.js';
import { USUAL_CLOCK, host, roomOf, rows, seek, waitingRooms } from './support/rooms.js';
import { ORIGINS, roughStage, soon } from './support/rough.js';

const isClosed = async (server, room) => (await fetch(`${server.loopbackUrl}/api/rooms/${room}`)).status === 404;

for (const [name, origin] of Object.entries(ORIGINS)) {
  test(`Cancel on a dead link ends the search once the link is back, on ${name}`, async (t) => {
    const { server, relay, page, site } = await roughStage(t, { origin });
    await page.goto(site);
    await seek(page, 'Ada');
    const [{ room }] = await waitingRooms(server, 1);
    relay.hang();
    await button(page, 'Cancel').press('Enter');
    await button(page, 'Start').waitFor();
    await page.clock.runFor(15_000);
    assert.equal(await isClosed(server, room), false);
    relay.mend();
    await soon(page, () => isClosed(server, room));
  });
}

test('a search whose room the page never heard of is cancelled too, after a reload, and its stranger is let go', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  await page.goto(site);
  await expectText(page, 'None right now');
  relay.swallowAnswers();
  await seek(page, 'Ada');
  await waitingRooms(server, 1);
  relay.swallow();
  const stranger = await connectBot(t, server, { type: 'quick', clock: USUAL_CLOCK });
  await page.route('**/api/quick', (route) => route.abort(), { times: 1 });
  await button(page, 'Cancel').press('Enter');
  await button(page, 'Start').waitFor();
  await page.goto(`${site}/local`);
  await stranger.until((state) => state.result?.reason === 'abandoned');
});

test('Cancel gets through when a search has joined a public room and never heard the answer', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  const bot = await connectBot(t, server, { type: 'create', name: 'Bo', public: true });
  await page.goto(site);
  await rows(page, 'Public games').waitFor();
  relay.swallowAnswers();
  await page.evaluate((room) => {
    history.pushState(null, '', `/?seek=untimed&join=${room}`);
    dispatchEvent(new PopStateEvent('popstate'));
  }, bot.state.room);
  await bot.until((state) => state.status === 'playing');
  relay.swallow();
  await button(page, 'Cancel').press('Enter');
  await bot.until((state) => state.result?.reason === 'abandoned');
});

for (const lose of ['swallow', 'swallowAnswers']) {
  test(`a room is closed once, and its host is led on, when the relay does ${lose}`, async (t) => {
    const { server, relay, page, site } = await roughStage(t);
    await page.goto(site);
    await host(page, 'Ada');
    const room = roomOf(page);
    relay[lose]();
    await button(page, 'Close this room').press('Enter');
    await expectStatus(page, /Closing the room/);
    await page.clock.runFor(9000);
    await page.waitForURL(`${site}/`);
    assert.ok(await isClosed(server, room));
  });
}

test('Join from a search, and a change of name, get through on the next socket', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  const bot = await connectBot(t, server, { type: 'quick', name: 'Bo' });
  await page.goto(`${site}/?seek=180-2`);
  const join = rows(page, 'Also looking for a game');
  await soon(page, () => join.isVisible());
  relay.swallow();
  await join.press('Enter');
  await soon(page, () => bot.state.status === 'playing');

  await button(page, 'Change name').press('Enter');
  await page.getByRole('dialog').getByLabel('Your name').fill('Ada');
  relay.swallow();
  await page.keyboard.press('Enter');
  await soon(page, () => bot.state.players[1].name === 'Ada');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
});

test("an entrant's pause gets through, and until then the page does not claim that it has", async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  const event = await makeEvent(server);
  await enter(page, `${site}/e/${event.code}`, 'Ada');
  await event.start();
  await button(page, 'Pause').waitFor();
  relay.hang();
  await button(page, 'Pause').press('Enter');
  await soon(page, () => page.getByText('You pause once the server answers.').isVisible());
  relay.mend();
  await soon(page, () => page.getByText('You are paused').isVisible());
  await event.until((view) => view.standings[0].paused);
});

test('a search that is left for another page on a dead link ends, and Forward begins a new one', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  await page.goto(site);
  await seek(page, 'Ada');
  await waitingRooms(server, 1);
  await button(page, 'Cancel').press('Enter');
  await waitingRooms(server, 0);
  await page.goForward();
  const [{ room }] = await waitingRooms(server, 1);
  relay.swallow();
  await page.goto(`${site}/local`);
  await soon(page, () => isClosed(server, room));
});

test('Close this room outlasts a dead link and a reload', async (t) => {
  const { server, relay, page, site } = await roughStage(t);
  await page.goto(site);
  await host(page, 'Ada');
  const room = roomOf(page);
  relay.swallow();
  await button(page, 'Close this room').press('Enter');
  await page.reload();
  await page.waitForURL(`${site}/`);
  assert.ok(await isClosed(server, room));
});
