// What a season's page and its projector view say alike.
import { entrantName } from '../event/names.js';
import { counted } from '../game/wording.js';
import { h } from '../ui/dom.js';
/** @import { Series, SeriesRow } from '../wire.js' */

/**
 * Gives the function that names a member. Namesakes who never came to the same event are told apart by their numbers.
 * @param {Series} series
 */
export function memberNames({ standings }) {
  const counts = new Map();
  for (const { name } of standings) counts.set(name.toLowerCase(), (counts.get(name.toLowerCase()) ?? 0) + 1);
  return (/** @type {SeriesRow} */ row) => [...entrantName(row), counts.get(row.name.toLowerCase()) > 1 && h('i', {}, ` no.\u00a0${row.member}`)];
}

/** @param {Series} series */
export function currentOf({ events, current }) {
  return events.find(({ event }) => event === current) ?? events[events.length - 1];
}

/** @param {Series} series */
export function summaryText({ events, standings }) {
  const started = events.filter(({ status }) => status !== 'waiting');
  const running = started.some(({ status }) => status === 'running') ? ', with one in play' : '';
  return started.length ? `${counted(standings.length, 'member')} after ${counted(started.length, 'event')}${running}` : 'No event has started yet';
}
