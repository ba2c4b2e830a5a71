// Events, and entrants who need no page.
import assert from 'node:assert/strict';
import { createHash, randomUUID } from 'node:crypto';
import { connectBot } from './bot.js';
import { eventually } from './browser.js';
import { button } from './page.js';
import { USUAL_CLOCK } from './rooms.js';

/** An event made over HTTP, with its organiser's powers. */
export async function makeEvent(server, terms = {}) {
  const body = JSON.stringify({ name: 'Club night', format: 'arena', clock: USUAL_CLOCK, ...terms });
  const made = await fetch(`${server.loopbackUrl}/api/events`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  assert.equal(made.status, 201);
  return powersOver(server, await made.json());
}

function powersOver(server, { event: code, token }) {
  async function order(action, method = 'POST', json = undefined) {
    const headers = { authorization: `Bearer ${token}`, ...(json && { 'content-type': 'application/json' }) };
    const answer = await fetch(`${server.loopbackUrl}/api/events/${code}/${action}`, { method, headers, body: JSON.stringify(json) });
    assert.equal(answer.status, action === 'next' ? 201 : 204);
    return answer;
  }
  return {
    code,
    token,
    order,
    start: () => order('start'),
    end: () => order('end'),
    remove: (entrant) => order(`entrants/${entrant}`, 'DELETE'),
    next: async (terms) => powersOver(server, await (await order('next', 'POST', terms)).json()),
    until: (test) => eventOnce(server, code, test),
  };
}

/** The event as the server has it, once it passes `test`. */
export function eventOnce(server, code, test) {
  return eventually(async () => {
    const view = await (await fetch(`${server.loopbackUrl}/api/events/${code}`)).json();
    assert.ok(test(view), `not ${test}: ${JSON.stringify(view)}`);
    return view;
  });
}

export function enterBot(t, server, event, name, { bot = false, key = bot && randomUUID() } = {}) {
  return connectBot(t, server, { hello: key && { key, bot }, type: 'enter', event, name });
}

/** Entrants on sockets, in this order and by name. Each has a key that follows from their name, and makes the first moves of each game. */
export async function enterAll(t, server, event, names) {
  const sockets = new Map();
  for (const name of names) {
    const key = createHash('sha256').update(name).digest('base64url');
    sockets.set(name, await enterBot(t, server, event, name, { key }));
    sockets.get(name).follow('4453');
  }
  return sockets;
}

/**
 * Ends each game that is in play between two of `sockets`, and gives the event as it was before.
 * `loserOf` picks one of the two rows, which come in the order of entry.
 */
export async function concedeGames(server, code, sockets, loserOf = (_, later) => later) {
  const view = await eventOnce(server, code, ({ playing }) => playing);
  const rows = view.standings.filter((row) => row.room && sockets.has(row.name)).sort((one, other) => one.entrant - other.entrant);
  const pairs = byRoom(rows).filter(([, pair]) => pair.length === 2);
  for (const [room, pair] of pairs) {
    const loser = sockets.get(loserOf(...pair).name);
    await loser.until((state) => state.room === room && state.moves.length >= 2);
    loser.send('resign');
  }
  await eventOnce(server, code, ({ standings }) => !standings.some((row) => pairs.some(([room]) => room === row.room)));
  return view;
}

/** `[room, its rows]` for each room that these rows play in. */
export function byRoom(rows) {
  return [...new Set(rows.map((row) => row.room))].map((room) => [room, rows.filter((row) => row.room === room)]);
}

/** Adds entrants who have come and gone. */
export async function crowd(t, server, event, count, name) {
  await Promise.all(Array.from({ length: count }, async () => (await enterBot(t, server, event, name)).close()));
  await eventOnce(server, event, (view) => view.standings.filter((row) => row.absent).length === count);
}

/** Enters as a person does. Without `url`, the page is at the event already. */
export async function enter(page, url, name) {
  if (url) await page.goto(url);
  await page.getByLabel('Your name').fill(name);
  await button(page, 'Enter the event').press('Enter');
  await page.getByLabel('Your name').waitFor({ state: 'detached' });
}
