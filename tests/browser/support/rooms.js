// Getting into an online game as people do.
import assert from 'node:assert/strict';
import { connectBot } from './bot.js';
import { eventually, visit } from './browser.js';
import { button, clickColumn, expectBoard, expectStatus } from './page.js';
import { startServer } from './server.js';

export const USUAL_CLOCK = { initial_s: 180, increment_s: 2 };

/** The rows of a list of games. */
export const rows = (page, heading) => page.locator('section', { has: page.getByRole('heading', { name: heading }) }).getByRole('link');

/** The texts of the player's own games, each without how long ago it changed. */
export async function ownGames(page) {
  return (await rows(page, 'Your games').allTextContents()).map((text) => text.replace(/ · (just now|\d+ minutes? ago)/, ''));
}

export function expectOwnGames(page, texts) {
  return eventually(async () => assert.deepEqual(await ownGames(page), texts));
}

/** Opens a room from the start page, and gives its invite link. */
export async function host(page, name) {
  await page.getByLabel('Your name').fill(name);
  await button(page, 'Start').click();
  return page.getByLabel('Invite link').inputValue();
}

export async function acceptInvite(page, name) {
  await page.getByLabel('Your name').fill(name);
  await button(page, 'Start').click();
  await button(page, 'Reset').waitFor();
}

export const roomOf = (page) => new URL(page.url()).pathname.split('/')[2];

/** Ada and Bo in browsers of their own, at the start of a game. */
export async function twoPeople(t, server, options) {
  const ada = await visit(t, server.url, options);
  const invite = await host(ada, 'Ada');
  const bo = await visit(t, invite, options);
  await acceptInvite(bo, 'Bo');
  await expectStatus(ada, /Your turn/);
  return { ada, bo, invite };
}

/** Ada in a browser in seat 1, and Bo as a bot. `site` may be a relay to `server`. */
export async function againstBot(t, { server, site, listed = false, ...options } = {}) {
  server ??= await startServer(t);
  const page = await visit(t, (site ?? server).url, options);
  if (listed) await page.getByLabel('List it with the public games').check();
  await host(page, 'Ada');
  const bot = await connectBot(t, server, { type: 'join', room: roomOf(page), name: 'Bo' });
  await expectStatus(page, /Your turn/);
  return { server, page, bot };
}

/** Starts a search for a stranger from the start page. */
export async function seek(page, name, clock) {
  await page.getByRole('radio', { name: 'Anyone' }).check();
  await page.getByLabel('Your name').fill(name);
  if (clock) await page.getByLabel('Clock').selectOption(clock);
  await button(page, 'Start').click();
}

/** The public rooms that wait for a second player, once there are this many. */
export function waitingRooms(server, count) {
  return eventually(async () => {
    const { rooms } = await (await fetch(`${server.loopbackUrl}/api/rooms`)).json();
    const waiting = rooms.filter((room) => room.status === 'waiting');
    assert.equal(waiting.length, count);
    return waiting;
  });
}

/** Ada in a browser in seat 1 of a quick match, and Bo as a bot. The clock is the page's own choice, or none. */
export async function againstStranger(t, { server, site, timed = true, ...options } = {}) {
  server ??= await startServer(t);
  const page = await visit(t, (site ?? server).url, options);
  await seek(page, 'Ada', !timed && 'No clock');
  await waitingRooms(server, 1);
  const bot = await connectBot(t, server, { type: 'quick', name: 'Bo', clock: timed ? USUAL_CLOCK : null });
  await expectStatus(page, /Your turn/);
  return { server, page, bot };
}

/** Plays `moves` on from ply `from`. The first two pages are the seats; all must show each move exactly. */
export async function play(pages, moves, from = 0) {
  for (let ply = from; ply < moves.length; ply++) {
    await clickColumn(pages[ply % 2], moves[ply]);
    await Promise.all(pages.map((page) => expectBoard(page, moves.slice(0, ply + 1))));
  }
}

/** Plays seat 1's part of `moves` on the page, while the bot plays the rest. */
export async function playBot(page, bot, moves) {
  await bot.catchUp();
  bot.follow(moves);
  for (let ply = bot.state.moves.length; ply < moves.length; ply += 2) {
    await clickColumn(page, moves[ply]);
    await expectBoard(page, moves.slice(0, ply + 2));
  }
}
