// The parts of the operator's page that show what the server has: its health, reports and restrictions.
import { h, isolated } from '../ui/dom.js';
import { closeButton, deleteButton } from './actions.js';
import { placeHeading, row, showWritings, when } from './writings.js';
/** @import { AdminStatus, Report, Restriction } from '../wire.js' */

/** @param {AdminStatus} status */
export function statusFigures({ healthy, version, online, rooms, store_bytes: used, free_bytes: free }) {
  const figures = [['Online', online.toLocaleString('en')], ['Rooms', rooms.toLocaleString('en')], ['Store', size(used)], ['Disk free', size(free)], ['Version', version]];
  return [
    h('h2', { class: healthy ? null : 'danger' }, healthy ? 'The server is healthy' : 'The store is not answering'),
    h('dl', {}, ...figures.map(([name, value]) => value && h('div', {}, h('dt', {}, name), h('dd', {}, value)))),
  ];
}

/** @param {Report} report */
export function reportCard(report) {
  const dismiss = deleteButton('Dismiss', `/admin/reports/${report.id}`, 'Dismissed.', 'The report is deleted, with the names and lines that it keeps.');
  return h(
    'article',
    { class: 'card' },
    h('div', {}, placeHeading(report), h('p', { class: 'hint' }, `As it was on ${when(report.made_at)}`)),
    report.text && h('blockquote', {}, isolated(report.text)),
    ...showWritings(report),
    h('div', { class: 'row even' }, closeButton(report), dismiss),
  );
}

/** @param {Restriction} restriction */
export function restrictionRow({ id, code, name, until, address_until: addressUntil, new_keys: newKeys }) {
  const path = `/admin/restrictions/${id}`;
  const reach = addressUntil ? `Newcomers at their address until ${when(addressUntil)}: ${newKeys} so far.` : 'It reaches no address.';
  return row(
    name ?? 'Someone with no key',
    `In ${code}, until ${when(until)}. ${reach}`,
    addressUntil && deleteButton('Free the address', `${path}/address`, 'The address is free.', 'Newcomers at that address are free at once, as a school may need. The player stays restricted, but can come back with a new key.'),
    deleteButton('Lift', path, 'Lifted.', 'The player and the newcomers at their address are free at once.'),
  );
}

/** @param {number | null | undefined} bytes */
function size(bytes) {
  if (typeof bytes !== 'number') return null;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
