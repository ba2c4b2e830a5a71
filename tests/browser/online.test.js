import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { visit } from './support/browser.js';
import { RED_WINS, TIE, button, clickColumn, column, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link } from './support/page.js';
import { acceptInvite, againstBot, host, play, playBot, roomOf, twoPeople } from './support/rooms.js';
import { startServer } from './support/server.js';

test('two people play to a win and then to a tie, while a third watches', async (t) => {
  const server = await startServer(t);
  const { ada, bo, invite } = await twoPeople(t, server);
  assert.equal(await ada.evaluate(() => isSecureContext), false);
  const watcher = await visit(t, invite);
  await expectText(ada, '1 watching');
  await expectText(ada, 'You are Player 1');
  await expectText(bo, 'You are Player 2');
  assert.equal(await link(ada, 'New game').getAttribute('href'), '/');
  assert.match(await ada.title(), /Your turn/);
  assert.doesNotMatch(await bo.title(), /Your turn/);
  await expectStatus(watcher, /Ada's turn/);
  await clickColumn(bo, 1);
  await clickColumn(watcher, 1);

  await play([ada, bo, watcher], RED_WINS.slice(0, -1));
  for (const page of [ada, watcher]) assert.equal(await page.getByText(/Restart|Analyse/).count(), 0);
  await play([ada, bo, watcher], RED_WINS, RED_WINS.length - 1);
  for (const page of [ada, bo, watcher]) {
    await expectHeadings(page, ['Player 1 Wins']);
    assert.equal(await link(page, 'Analyse').getAttribute('href'), `/analysis?moves=${RED_WINS}`);
  }
  assert.equal(await button(watcher, 'Restart').count(), 0);

  await button(ada, 'Restart').click();
  await expectText(bo, 'Ada offers a rematch');
  await expectBoard(bo, RED_WINS);
  await button(bo, 'Restart').click();
  await expectText(ada, 'You are Player 2');
  await expectStatus(bo, /Your turn/);
  await play([bo, ada, watcher], TIE);
  for (const page of [ada, bo, watcher]) {
    await expectStatus(page, /\btie\b/);
    await expectHeadings(page, []);
    assert.deepEqual(await page.locator('.score').allTextContents(), ['Score: 0', 'Score: 1']);
  }
  await bo.close();
  await expectText(ada, 'Your opponent has left');
});

test('an invite can be copied on plain http, takes no seat until Start, and outlives its host', async (t) => {
  const server = await startServer(t);
  const ada = await visit(t, server.url);
  const invite = await host(ada, 'Ada');
  assert.equal(invite, ada.url());
  assert.equal(await ada.getByLabel('Invite link').isEditable(), false);
  await ada.getByRole('img', { name: 'QR code' }).waitFor();
  await button(ada, 'Copy').click();
  await expectText(ada, 'Link copied');
  await ada.goto(server.url);
  await ada.getByLabel('Room code').press('ControlOrMeta+V');
  assert.equal(await ada.getByLabel('Room code').inputValue(), invite);

  const bo = await visit(t, invite);
  await expectStatus(bo, /Ada has opened this game, but is away now/);
  const state = await (await fetch(`${server.loopbackUrl}/api/rooms/${roomOf(bo)}`)).json();
  assert.deepEqual([state.status, state.spectators], ['waiting', 0]);
  const place = await button(bo, 'Start').boundingBox();
  await bo.getByLabel('Your name').fill('Bo');
  await button(bo, 'Start').dblclick();
  await expectText(bo, 'Player 1, offline');
  assert.deepEqual(await button(bo, 'Reset').boundingBox(), place);

  await button(ada, 'Join').click();
  await expectStatus(ada, /Your turn/);
  assert.equal(await button(ada, 'Accept').count(), 0, 'the second half of the double click was not a Reset');
  await play([ada, bo], '44');
});

test('the host is told when only this machine can open the invite', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, server.loopbackUrl);
  await host(page, 'Ada');
  await expectText(page, 'Only this machine can open the link');
});

test('a visitor who is too late for the seat watches, and the watch link never offers it', async (t) => {
  const server = await startServer(t);
  const ada = await visit(t, server.url);
  const invite = await host(ada, 'Ada');
  const watcher = await visit(t, `${invite}?watch`);
  await expectText(watcher, '1 watching');
  assert.equal(await button(watcher, 'Start').count(), 0);

  const late = await visit(t, invite);
  await button(late, 'Start').waitFor();
  await late.route('**/api/rooms/*', () => {});
  await connectBot(t, server, { type: 'join', room: roomOf(ada) });
  await button(late, 'Start').click();
  await expectText(late, 'Someone else has taken the seat');
  await expectText(late, '2 watching');
  assert.equal(await link(ada, 'Watch link').getAttribute('href'), `${invite}?watch`);
});

test('Reset asks the opponent, who may decline or accept', async (t) => {
  const { ada, bo } = await twoPeople(t, await startServer(t));
  await play([ada, bo], '44');
  await button(ada, 'Reset').click();
  await button(bo, 'Decline').click();
  await expectText(ada, 'Your offer was declined');
  await expectAbsent(button(bo, 'Accept'));
  await expectBoard(ada, '44');
  await button(ada, 'Reset').click();
  await button(bo, 'Accept').click();
  await expectBoard(ada, '');
  await expectText(ada, 'You are Player 1');
  await play([ada, bo], '1');
});

test('a double click or a double tap drops one disc, although the opponent answers at once', async (t) => {
  const { page, bot } = await againstBot(t, { hasTouch: true });
  bot.follow('41411');
  const { x, y } = await column(page, 4).boundingBox();
  await page.mouse.click(x + 9, y + 9);
  await expectBoard(page, '41');
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await playBot(page, bot, '4152');

  // As on an iPhone, where neither tap says that it is the second.
  bot.follow('41526273');
  await column(page, 6).evaluate(async (target) => {
    const [first, second] = [1, 2].map(() => new MouseEvent('click', { bubbles: true, detail: 1 }));
    target.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true, pointerType: 'touch' }));
    target.dispatchEvent(first);
    while (document.querySelectorAll('.player').length < 6) await new Promise((resolve) => setTimeout(resolve));
    target.dispatchEvent(second);
  });
  await clickColumn(page, 7);
  await expectBoard(page, '4152627');
});

test('two tabs on one seat both play, and one person can take both seats', async (t) => {
  const server = await startServer(t);
  const first = await visit(t, server.url);
  const invite = await host(first, 'Ada');
  const [twin, other] = [await first.context().newPage(), await first.context().newPage()];
  await twin.goto(invite);
  await expectText(twin, 'You are Player 1');
  await other.goto(invite);
  await button(other, 'Take the other seat in this tab').click();
  await expectText(other, 'You are Player 2');
  await expectStatus(first, /Your turn/);
  await play([first, other, twin], '44');
  await play([twin, other, first], '4455', 2);
  await Promise.all([first.reload(), other.reload()]);
  await expectText(first, 'You are Player 1');
  await expectText(other, 'You are Player 2');
  await button(other, 'Switch to the other seat').click();
  await expectText(other, 'You are Player 1');
  await play([other, twin, first], '44556', 4);
});

test('with storage blocked, games are played and survive a reload', async (t) => {
  function init() {
    for (const area of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, area, {
        get() {
          throw new DOMException('blocked', 'SecurityError');
        },
      });
    }
  }
  const server = await startServer(t);
  const ada = await visit(t, server.url, { init });
  const bo = await visit(t, await host(ada, 'Ada'), { init });
  await acceptInvite(bo, 'Bo');
  await expectStatus(ada, /Your turn/);
  await play([ada, bo], '44');
  await Promise.all([ada.reload(), bo.reload()]);
  await expectStatus(bo, /Ada's turn/);
  await play([ada, bo], '4455', 2);

  await ada.goto(`${server.url}/local`);
  await button(ada, 'Mute sounds').click();
  await clickColumn(ada, 3);
  await expectBoard(ada, '3');
  await ada.reload();
  await expectBoard(ada, '3');
});
