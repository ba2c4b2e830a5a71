// Events, and entrants who need no page.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { connectBot } from './bot.js';
import { eventually } from './browser.js';
import { button } from './page.js';
import { USUAL_CLOCK } from './rooms.js';

/** An event made over HTTP, with its organiser's powers. */
export async function makeEvent(server, terms = {}) {
  const body = JSON.stringify({ name: 'Club night', format: 'arena', clock: USUAL_CLOCK, ...terms });
  const made = await fetch(`${server.loopbackUrl}/api/events`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  assert.equal(made.status, 201);
  const { event: code, token } = await made.json();
  async function order(action, method = 'POST') {
    const answer = await fetch(`${server.loopbackUrl}/api/events/${code}/${action}`, { method, headers: { authorization: `Bearer ${token}` } });
    assert.equal(answer.status, 204);
  }
  return { code, token, start: () => order('start'), end: () => order('end'), remove: (entrant) => order(`entrants/${entrant}`, 'DELETE'), until: (test) => eventOnce(server, code, test) };
}

/** The event as the server has it, once it passes `test`. */
export function eventOnce(server, code, test) {
  return eventually(async () => {
    const view = await (await fetch(`${server.loopbackUrl}/api/events/${code}`)).json();
    assert.ok(test(view), `not ${test}: ${JSON.stringify(view)}`);
    return view;
  });
}

export function enterBot(t, server, event, name, { bot = false } = {}) {
  return connectBot(t, server, { hello: bot && { key: randomUUID(), bot }, type: 'enter', event, name });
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
