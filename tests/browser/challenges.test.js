// Challenges from both sides, with the limits on, the longest names and a narrow phone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAccessible, expectTouchable } from './support/access.js';
import { eventually, visit } from './support/browser.js';
import { layoutFaults } from './support/layout.js';
import { button, expectAbsent, expectHeadings, expectStatus, expectText } from './support/page.js';
import { giveKey, overviewOf, pastOpponent } from './support/players.js';
import { roomOf, rows } from './support/rooms.js';
import { picture, roughStage, soon } from './support/rough.js';

const KEY = 'k'.repeat(22);
const LONG_NAME = 'W'.repeat(24);
const isClosed = async (server, room) => (await fetch(`${server.loopbackUrl}/api/rooms/${room}`)).status === 404;

async function stageWithOpponent(t, settings) {
  const stage = await roughStage(t);
  await giveKey(stage.page, KEY);
  return { ...stage, bo: await pastOpponent(t, stage.server, KEY, LONG_NAME, settings) };
}

test('a challenge has the last settings, and can be withdrawn, declined, limited and accepted', async (t) => {
  const { server, relay, page, site, bo } = await stageWithOpponent(t, { patient: true, days: 4, rules: { pop_out: true } });
  const declineAs = (room) => fetch(`${server.loopbackUrl}/api/me/challenges/${room}`, { method: 'DELETE', headers: { authorization: `Bearer ${bo.key}` } });
  async function send() {
    await button(page, 'Send the challenge').press('Enter');
    await expectStatus(page, new RegExp(`^Waiting for ${LONG_NAME} to answer`));
    return roomOf(page);
  }

  await page.goto(`${site}/r/${bo.room}/1`);
  await page.locator('.terms').getByText('4 days a move').waitFor();
  await button(page, 'Challenge').press('Enter');
  assert.deepEqual([await page.getByLabel('Clock').inputValue(), await page.getByLabel('Rules').inputValue()], ['4 days a move', 'PopOut']);
  await picture(page, 'a challenge to send');
  assert.deepEqual(await page.evaluate(layoutFaults), []);
  const withdrawn = await send();
  assert.equal(await page.locator('#invite, .qr').count(), 0);
  await picture(page, 'a challenge that waits');
  assert.deepEqual(await page.evaluate(layoutFaults), []);
  const stranger = await visit(t, `${server.url}/r/${withdrawn}`);
  await expectStatus(stranger, /Ada is waiting for an answer/);
  assert.equal(await stranger.getByRole('button', { name: /Start|Accept|seat/ }).count(), 0);
  await button(page, 'Withdraw').press('Enter');
  await expectHeadings(stranger, ['This challenge has ended']);
  await stranger.close();
  await page.waitForURL(`${site}/`);

  await page.goto(`${site}/me`);
  await button(page, 'Challenge').press('Enter');
  relay.hang();
  await button(page, 'Send the challenge').press('Enter');
  await soon(page, () => page.getByText('The challenge is sent once the server answers').isVisible());
  relay.mend();
  await soon(page, () => page.url().includes('/r/'));
  const declined = roomOf(page);
  await page.goto(`${site}/me`);
  await rows(page, 'Open games').filter({ hasText: 'Waiting for an answer · 4 days a move' }).waitFor();
  await declineAs(declined);
  await soon(page, () => page.getByText('Not accepted').isVisible());
  await rows(page, 'Open games').press('Enter');
  await expectHeadings(page, ['Your challenge was not accepted']);

  await page.goto(`${site}/me`);
  await button(page, 'Challenge').press('Enter');
  await page.getByLabel('Clock').selectOption('1 min');
  await page.getByLabel('Who goes first').selectOption('Your opponent');
  const { state } = await bo.enter({ type: 'join', room: await send() });
  assert.deepEqual([state.clock.initial_s, state.rules.pop_out, state.days], [60, true, undefined]);
  await expectText(page, 'You are Player 2');

  const { player: opponent } = await overviewOf(server, bo.key);
  for (let open = 0; open < 3; open++) await bo.enter({ hello: { key: KEY }, type: 'create', opponent });
  await page.goto(`${site}/me`);
  await button(page, 'Challenge').press('Enter');
  await button(page, 'Send the challenge').press('Enter');
  await page.getByRole('alert').getByText('3 of your challenges to this player are still unanswered').waitFor();
});

test('a challenge is accepted, declined or blocked, and an answer outlasts a dead link', async (t) => {
  const { server, relay, page, site, bo } = await stageWithOpponent(t);
  const accepted = await bo.challenge();
  await page.goto(site);
  await expectText(page, '3 days a move · They go first');
  assert.equal(await page.title(), '(1) Connect Four');
  await picture(page, 'a challenge on the start page');
  await button(page, 'Accept').press('Enter');
  await accepted.until((state) => state.players[1]?.name === 'Ada');

  const inRoom = await bo.challenge();
  await page.goto(`${site}/r/${inRoom.room}`);
  await expectStatus(page, /challenges you/);
  await picture(page, 'a challenge to answer');
  await button(page, 'Decline').press('Enter');
  await page.waitForURL(`${site}/`);
  assert.ok(await isClosed(server, inRoom.room));

  const declined = await bo.challenge();
  await soon(page, () => button(page, 'Decline').isVisible());
  relay.hang();
  await button(page, 'Decline').press('Enter');
  await expectAbsent(button(page, 'Decline'));
  await page.goto('about:blank');
  assert.equal(await isClosed(server, declined.room), false);
  relay.mend();
  await page.goto(`${site}/me`);
  await eventually(async () => assert.ok(await isClosed(server, declined.room)));

  const blocked = await bo.challenge();
  const seen = blocked.state;
  await soon(page, () => button(page, 'Block').isVisible());
  await expectTouchable(page);
  relay.hang();
  await button(page, 'Block').press('Enter');
  await soon(page, () => page.getByText('Your answer will be sent again').isVisible());
  relay.mend();
  await soon(page, async () => Boolean((await overviewOf(server, KEY)).blocked));
  assert.deepEqual([blocked.state, await isClosed(server, blocked.room)], [seen, false]);
  await page.reload();
  await page.getByRole('list', { name: 'Blocked players' }).getByText(LONG_NAME).waitFor();
  assert.equal(await button(page, 'Accept').count(), 0);
  assert.deepEqual(await page.evaluate(layoutFaults), []);
  await button(page, 'Unblock').press('Enter');
  await soon(page, () => button(page, 'Accept').isVisible());
  await expectAccessible(page);
});

test('an answer that is refused in two tabs does not take the next one with it', async (t) => {
  const { server, page, site, bo } = await stageWithOpponent(t);
  const { room } = await bo.challenge();
  const other = await bo.challenge();
  await page.route(`**/api/me/challenges/${room}`, async (route) => {
    await button(page, 'Block').press('Enter');
    // Another tab has had the same refusal first.
    await page.evaluate(() => (localStorage['connect4.answers'] = JSON.stringify(JSON.parse(localStorage['connect4.answers']).slice(1))));
    await route.fulfill({ status: 409, json: { code: 'too_late', message: 'too late' } });
  });
  await page.goto(site);
  await page.getByRole('group').filter({ has: page.locator(`#challenge-${room}`) }).getByRole('button', { name: 'Decline' }).press('Enter');
  await expectText(page, 'You have accepted that challenge already.');
  await eventually(async () => assert.equal((await overviewOf(server, KEY)).blocked?.length, 1));
  assert.equal(await isClosed(server, other.room), false);
});
