import { createGameList } from '../online/game-list.js';
import { createInvitation } from '../online/invite.js';
import { findJoining } from '../online/joining.js';
import { h, isolated, mount, setChildren, setText } from '../ui/dom.js';
import { currentOf, memberNames, summaryText } from './members.js';
/** @import { Series } from '../wire.js' */

const STATES = { waiting: 'Not started', running: 'In play', over: 'Finished' };

/**
 * A season's page: its table, its events, and the one link that serves for all of them.
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
export function createSeasonTable(signal, redraw) {
  const [title, summary] = [h('h1', { class: 'title' }), h('p', { class: 'hint', role: 'status' })];
  const column = (/** @type {string} */ name, /** @type {string} */ text) => h('th', { scope: 'col', class: name }, text);
  const body = h('tbody');
  const header = h('tr', {}, column('rank', 'Rank'), column('who', 'Name'), column('attended', 'Events'), column('points', 'Points'));
  const table = h('table', { class: 'standings', 'aria-labelledby': 'season' }, h('thead', {}, header), body);
  const card = h('section', { class: 'card' }, h('h2', { id: 'season' }, "The season's table"), table);
  const events = createGameList('Its events');
  const invitation = createInvitation({ label: 'Season link', code: 'code' });
  const leadsOn = h('p', { class: 'hint' }, 'This link and its QR code always lead to the current event.');
  const inviteCard = h('section', { class: 'card invitation', 'aria-label': 'Invite people' });
  const [current, projector] = [h('a', { class: 'button primary' }, 'Go to the current event'), h('a', { class: 'button', target: '_blank' }, 'Open the projector view')];
  const download = h('a', { class: 'button', download: true }, 'Season (CSV)');
  const rules = h('p', { class: 'hint aside' }, 'Points add up over the events. A member is known by their browser, and by any device that shares its private link.');
  const element = h(
    'div',
    { class: 'hall season' },
    h('div', { class: 'hall-head' }, title, summary),
    h('div', { class: 'stack hall-centre' }, card, rules),
    h('div', { class: 'stack hall-side' }, current, events.element, h('div', { class: 'row even' }, download, projector), inviteCard),
  );
  /** @type {ReturnType<typeof findJoining> | undefined} */
  let joining;

  /** @param {Series} series */
  function show(series) {
    const nameOf = memberNames(series);
    const link = `/e/${series.series}`;
    joining ??= findJoining(signal, link, redraw);
    setText(title, isolated(currentOf(series).name));
    setText(summary, summaryText(series));
    const rows = series.standings.map((row) =>
      h(
        'tr',
        {},
        h('td', { class: 'rank' }, String(row.rank)),
        h('th', { scope: 'row', class: 'who' }, h('div', {}, h('span', { class: 'name' }, ...nameOf(row)))),
        h('td', { class: 'attended' }, String(row.events)),
        h('td', { class: 'points' }, row.points.toLocaleString('en')),
      ),
    );
    body.replaceChildren(...rows);
    events.show(series.events.map(({ event, name, status }, index) => ({ href: `/e/${event}?stay`, title: [isolated(name)], detail: `Event ${index + 1} · ${STATES[status]}`, action: 'Open' })).reverse());
    [current.href, projector.href, download.href] = [link, `${link}?series&projector`, `/api/events/${series.series}/series.csv`];
    invitation.show(joining());
    setChildren(inviteCard, [invitation.link, leadsOn, invitation.ways, joining().warning]);
    if (!element.isConnected) mount(element);
  }

  return { show };
}
