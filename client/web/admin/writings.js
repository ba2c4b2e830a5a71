// What people have typed into a room or an event, with the operator's buttons beside each of them.
import { h, isolated } from '../ui/dom.js';
import { removeButton, restrictButton } from './actions.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { ChatLine, Writings } from '../wire.js' */

/**
 * @param {Writings} writings
 * @returns {Child[]}
 */
export function showWritings({ room, event, name, players = [], entrants = [], lines = [] }) {
  const code = room ?? event ?? '';
  // A seat changes with each rematch, and who is the host does not.
  const rows = players.map((each) => row(each.name, `Seat ${each.seat}`, restrictButton(code, each.host ? 'host' : 'guest', each.name)));
  if (name) rows.push(row(name, "The event's name", restrictButton(code, 'organiser', 'Its organiser')));
  const entered = entrants.map((each) => entrantRow(code, each.entrant, each.name));
  return [
    rows.length > 0 && h('ul', {}, ...rows),
    entered.length > 0 && h('details', { open: entered.length <= 5 }, h('summary', {}, `Entrants (${entered.length})`), h('ul', {}, ...entered)),
    !rows.length && !entered.length && h('p', { class: 'hint' }, 'Everyone here has been erased.'),
    showLines(lines),
  ];
}

/**
 * @param {string} event
 * @param {number} entrant
 * @param {string} name
 */
export function entrantRow(event, entrant, name) {
  return row(name, `Entrant ${entrant} of ${event}`, restrictButton(event, entrant, name), removeButton(event, entrant, name));
}

/** @param {ChatLine[]} lines */
export function showLines(lines) {
  const line = (/** @type {ChatLine} */ { name, seat, text }) => h('p', {}, h('b', {}, isolated(name)), h('small', {}, ` (seat ${seat}) `), isolated(text));
  return lines.length > 0 && h('div', { class: 'said', role: 'group', 'aria-label': 'Chat lines', tabindex: 0 }, ...lines.map(line));
}

/**
 * @param {string} name
 * @param {string} detail
 * @param {Child[]} buttons
 */
export function row(name, detail, ...buttons) {
  return h('li', {}, h('div', {}, h('b', {}, isolated(name)), h('p', { class: 'hint' }, detail)), h('div', { class: 'row' }, ...buttons));
}

/** @param {{ room?: string | null, event?: string | null }} place */
export function placeHeading({ room, event }) {
  return h('h3', {}, room ? 'Room ' : 'Event ', h('a', { href: room ? `/r/${room}?watch` : `/e/${event}?stay`, target: '_blank' }, room ?? event));
}

/** @param {string} date In RFC 3339. */
export function when(date) {
  return new Date(date).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' });
}
