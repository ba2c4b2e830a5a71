// Finding a name or a line, or a room by its code.
import { button, field, h } from '../ui/dom.js';
import { createSlowForm } from '../ui/forms.js';
import { notify } from '../ui/notices.js';
import { closeButton, deleteButton } from './actions.js';
import { askAsOperator } from './api.js';
import { entrantRow, placeHeading, row, showLines, showWritings } from './writings.js';
/** @import { Answer } from '../ui/api.js' */
/** @import { Findings, Found, Writings } from '../wire.js' */

export function createSearch() {
  const input = h('input', { id: 'search', type: 'search', dir: 'auto', required: true, autocapitalize: 'off' });
  const submit = h('button', { class: 'primary' }, 'Search');
  const form = createSlowForm('card', search, submit, field('Part of a name or a line, or a code or link', input), submit);
  const results = h('div', { class: 'results' });
  let shown = '';

  async function search(text = input.value.trim()) {
    const quoted = encodeURIComponent(text);
    /** @type {[Answer<Findings>, Answer<Writings> | false]} */
    const [found, byCode] = await Promise.all([askAsOperator(`/admin/rooms?name=${quoted}&chat=${quoted}`), text.length >= 8 && askAsOperator(`/admin/rooms/${quoted}`)]);
    if (!found.ok) return found.message;
    const { rooms, events = [], listings = [], more } = found.body;
    const rows = [
      ...events.map(({ event, entrant, name }) => (entrant ? entrantRow(event, entrant, name) : row(name, `Event ${event}`, openButton(event)))),
      ...listings.map(({ player, name }) => row(name, 'On the leaderboards', deleteButton('Unlist', `/admin/listings/${player}`, 'Unlisted.', 'The name leaves the leaderboards. The ratings stay.'))),
    ];
    const cards = [...(byCode && byCode.ok ? [wholeCard(byCode.body)] : []), ...rooms.map(foundCard), ...(rows.length ? [h('div', { class: 'card' }, h('ul', {}, ...rows))] : [])];
    const count = more ? 'There are more than these. Try a longer text.' : cards.length ? 'Found:' : 'No name or line has that text.';
    results.replaceChildren(h('p', { class: 'hint', role: 'status' }, count), ...cards);
    shown = text;
    return null;
  }

  return { element: h('section', {}, h('h2', {}, 'Search'), form, results), repeat: () => shown && search(shown) };
}

/** @param {Found} found */
function foundCard({ room, players, lines = [] }) {
  const names = row(players.filter(Boolean).join(' · '), 'Open it to restrict or close.', openButton(room));
  return h('article', { class: 'card' }, placeHeading({ room }), h('ul', {}, names), showLines(lines));
}

/** @param {Writings} writings */
function wholeCard(writings) {
  return h('article', { class: 'card', tabindex: -1 }, placeHeading(writings), ...showWritings(writings), closeButton(writings));
}

/** @param {string} code */
function openButton(code) {
  /** @type {HTMLElement} */
  const open = button('Open', async () => {
    /** @type {Answer<Writings>} */
    const answer = await askAsOperator(`/admin/rooms/${code}`);
    if (!answer.ok) return notify(answer.message);
    const card = wholeCard(answer.body);
    open.closest('.card')?.before(card);
    (open.closest('article') ?? open.closest('li'))?.remove();
    card.focus();
  });
  return open;
}
