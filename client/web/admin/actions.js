// The operator's buttons. Each asks first, and says what will happen.
import { askThenAct } from '../ui/confirm.js';
import { button, field, h, isolated } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { order } from './api.js';
/** @import { Child } from '../ui/dom.js' */

const DAYS = { 1: 'A day', 7: 'A week', 30: '30 days', 365: 'A year' };

/**
 * @param {string} code
 * @param {string | number} seat As the route takes it.
 * @param {string} name
 */
export function restrictButton(code, seat, name) {
  return button('Restrict', () => {
    const days = h('select', { id: 'days' }, ...Object.entries(DAYS).map(([value, label]) => h('option', { value, selected: value === '7' }, label)));
    const content = [
      h('p', {}, h('b', {}, isolated(name)), ' gets a generated name, and cannot chat, play public games, use quick match or make events. They can still play friends.'),
      h('p', { class: 'hint' }, 'For a week at most, the same holds for newcomers at their address, if it is known. Whoever has played here before is not affected.'),
      field('For how long', days),
    ];
    const act = async () => told(await order('POST', `/admin/rooms/${code}/seats/${seat}/restrict`, { days: Number(days.value) }), 'Restricted.');
    askThenAct({ title: 'Restrict this player?', content, yes: 'Restrict', no: 'Cancel', destroys: true, act });
  });
}

/** @param {{ room?: string | null, event?: string | null }} place */
export function closeButton({ room, event }) {
  return room
    ? deleteButton('Close room', `/admin/rooms/${room}`, 'Closed.', 'Everyone is sent away, and its chat and games are deleted for good. Unless a report names them, restrict its players first.')
    : deleteButton('Delete event', `/admin/rooms/${event}`, 'Deleted.', 'The event and its standings are deleted for good. Its games stay. Unless a report names them, restrict its people first.');
}

/**
 * @param {string} event
 * @param {number} entrant
 * @param {string} name
 */
export function removeButton(event, entrant, name) {
  return deleteButton('Remove', `/api/events/${event}/entrants/${entrant}`, 'Removed.', h('b', {}, isolated(name)), ' leaves the event for good, and their name leaves its games.');
}

/**
 * @param {string} label
 * @param {string} path
 * @param {string} outcome
 * @param {Child[]} effect
 */
export function deleteButton(label, path, outcome, ...effect) {
  const act = async () => told(await order('DELETE', path), outcome);
  return button(label, () => askThenAct({ title: `${label}?`, content: [h('p', {}, ...effect)], yes: label, no: 'Cancel', destroys: true, act }));
}

/**
 * @param {string | null} failure
 * @param {string} outcome
 */
function told(failure, outcome) {
  if (!failure) notify(outcome);
  return failure;
}
