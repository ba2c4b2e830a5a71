// The events that the player organises, on whatever device they were made.
import { isKeyInUse, noteKeyInUse } from '../online/memory.js';
import { fetchOverview } from '../player/api.js';
import { playerKey } from '../player/key.js';
import { NOTHING_TO_DO, ask } from '../ui/api.js';
import { isolated } from '../ui/dom.js';
import { knownEvents, noteEvent } from './memory.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { Answer } from '../ui/api.js' */
/** @import { EventListing } from '../wire.js' */

/**
 * Gives the player the events whose token this browser holds, if they are nobody's.
 * @returns {Promise<Answer<unknown>>}
 */
export async function giveHeldEvents() {
  const held = knownEvents().filter(({ organiser, given }) => organiser && !given);
  if (!held.length) return NOTHING_TO_DO;
  const events = held.map(({ event, organiser }) => ({ event, token: organiser }));
  /** @type {Answer<{ events: string[] }>} */
  const answer = await ask('/api/me/events', { method: 'POST', key: playerKey(), json: { events } });
  if (!answer.ok) return answer;
  if (answer.body.events.length) noteKeyInUse();
  for (const { event } of held.reverse()) noteEvent(event, { given: true });
  return answer;
}

/** @returns {Promise<Answer<EventListing[]>>} */
export async function fetchOrganised() {
  const given = await giveHeldEvents();
  if (!given.ok) return given;
  if (!isKeyInUse()) return { ok: true, body: [] };
  const answer = await fetchOverview();
  return answer.ok ? { ok: true, body: answer.body.organised ?? [] } : answer;
}

/**
 * @param {{ event: string, name?: string }} event
 * @returns {Entry}
 */
export function organiserEntry({ event, name }) {
  return { href: `/e/${event}?stay`, title: [isolated(name ?? event)], detail: 'You are the organiser', action: 'Open' };
}
