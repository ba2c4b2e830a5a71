import { counted } from '../game/wording.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { entrantName } from './wording.js';
/** @import { EventRow, EventView } from '../wire.js' */

const SHOWN_AT_FIRST = 12;

/**
 * The card with the entrants: who has come before the start, and the standings after it.
 * @param {(view: EventView) => EventRow[] | undefined} everyone
 * @param {() => void} redraw
 */
export function createStandings(everyone, redraw) {
  const [title, count] = [h('h2', { id: 'standings' }), h('span', { class: 'hint' })];
  const head = h('div', { class: 'head' }, title, count);
  const column = (/** @type {string} */ name, /** @type {string} */ text) => h('th', { scope: 'col', class: name }, text);
  const columns = { rank: column('rank', 'Rank'), name: column('who', 'Name'), tally: column('tally', 'Won–tied–lost'), tieBreak: column('tie-break', 'Tie-break'), points: column('points', 'Points') };
  const removal = h('th', { scope: 'col', class: 'removal' }, h('span', { class: 'unseen' }, 'Remove'));
  const [header, body] = [h('tr'), h('tbody')];
  const table = h('table', { class: 'standings', 'aria-labelledby': title.id, tabindex: -1 }, h('thead', {}, header), body);
  const empty = h('p', { class: 'hint' }, 'Names appear here as people enter.');
  const showAll = button('Show everyone', unfold, 'quiet');
  const element = h('section', { class: 'card' });
  /** @type {Map<number, ReturnType<typeof createRow>>} */
  let rows = new Map();
  let isUnfolded = false;

  /**
   * @param {EventView} view
   * @param {((row: EventRow) => void) | null} remove Only the organiser has it.
   */
  function show(view, remove) {
    const all = (isUnfolded && everyone(view)) || view.standings;
    const listed = all.filter((row, index) => isUnfolded || remove || index < SHOWN_AT_FIRST || row.entrant === view.you?.entrant);
    const isScored = view.status !== 'waiting';
    rows = new Map(listed.map(({ entrant }) => [entrant, rows.get(entrant) ?? createRow()]));
    setText(title, { waiting: 'Entrants', running: 'Standings', over: 'Final standings' }[view.status] ?? 'Standings');
    setText(count, counted(view.entrants, 'entrant'), isScored && ` · ${counted(view.games, 'game')}`);
    setChildren(header, [...(isScored ? Object.values(columns) : [columns.name]), remove && removal]);
    setChildren(body, listed.map((row) => rows.get(row.entrant)?.show(row, { isScored, isOwn: row.entrant === view.you?.entrant, remove })), table);
    setChildren(element, [head, listed.length ? table : empty, listed.length < view.entrants && !isUnfolded && showAll], table);
    return element;
  }

  function unfold() {
    isUnfolded = true;
    redraw();
  }

  return { show };
}

/** @param {EventRow} row */
export function activityOf({ room, absent, paused }) {
  return room ? 'playing' : absent ? 'away' : paused ? 'paused' : '';
}

function createRow() {
  const [rank, tally, tieBreak, points] = ['rank', 'tally', 'tie-break', 'points'].map((name) => h('td', { class: name }));
  const [name, note] = [h('span', { class: 'name' }), h('span', { class: 'hint' })];
  const who = h('th', { scope: 'row', class: 'who' }, h('div', {}, name, ' ', note));
  const removeButton = button('×', () => onRemove(), 'quiet square');
  const removal = h('td', { class: 'removal' }, removeButton);
  const element = h('tr');
  let onRemove = () => {};

  /**
   * @param {EventRow} row
   * @param {{ isScored: boolean, isOwn: boolean, remove: ((row: EventRow) => void) | null }} options
   */
  function show(row, { isScored, isOwn, remove }) {
    onRemove = () => remove?.(row);
    removeButton.setAttribute('aria-label', `Remove ${row.name}`);
    removeButton.title = 'Remove';
    setText(rank, String(row.rank));
    setText(name, ...entrantName(row));
    name.title = row.name;
    setText(note, isOwn ? 'you' : activityOf(row));
    setText(tally, `${row.won}–${row.tied}–${row.lost}`);
    setText(tieBreak, row.sonneborn_berger.toLocaleString('en'));
    setText(points, row.points.toLocaleString('en'));
    element.classList.toggle('yours', isOwn);
    setChildren(element, [...(isScored ? [rank, who, tally, tieBreak, points] : [who]), remove && removal]);
    return element;
  }

  return { show };
}
