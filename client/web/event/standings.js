import { counted } from '../game/wording.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { roundsReached } from './bracket-tree.js';
import { entrantName } from './names.js';
import { isSplitByTieBreak, noteOn } from './wording.js';
/** @import { EventRow, EventView } from '../wire.js' */

const SHOWN_AT_FIRST = 12;

/**
 * The card with the entrants: who has come before the start, and the standings after it.
 * @param {import('./fetching.js').Whole} whole
 * @param {() => void} redraw
 */
export function createStandings(whole, redraw) {
  const [title, count] = [h('h2', { id: 'standings' }), h('span', { class: 'hint' })];
  const head = h('div', { class: 'head' }, title, count);
  const headings = { rank: 'Rank', who: 'Name', tally: 'Won–tied–lost', 'tie-break': 'Tie-break', points: 'Points', reached: 'Reached' };
  const columns = Object.fromEntries(Object.entries(headings).map(([name, text]) => [name, h('th', { scope: 'col', class: name }, text)]));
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
    const all = isUnfolded ? whole(view) : view;
    const listed = all.standings.filter((row, index) => isUnfolded || remove || index < SHOWN_AT_FIRST || row.entrant === view.you?.entrant);
    const isScored = view.status !== 'waiting';
    const shown = !isScored ? ['who'] : view.format === 'knockout' ? ['rank', 'who', 'reached'] : ['rank', 'who', 'tally', 'tie-break', 'points'];
    const reached = roundsReached(all);
    rows = new Map(listed.map(({ entrant }) => [entrant, rows.get(entrant) ?? createRow()]));
    setText(title, { waiting: 'Entrants', running: 'Standings', over: 'Final standings' }[view.status] ?? 'Standings');
    setText(count, counted(view.entrants, 'entrant'), isScored && ` · ${counted(view.games, 'game')}`);
    setChildren(header, [...shown.map((name) => columns[name]), remove && removal]);
    setChildren(body, listed.map((row) => rows.get(row.entrant)?.show(row, all, { shown, reached, remove })), table);
    setChildren(element, [head, listed.length ? table : empty, listed.length < view.entrants && !isUnfolded && showAll], table);
    return element;
  }

  function unfold() {
    isUnfolded = true;
    redraw();
  }

  return { show };
}

function createRow() {
  const [name, note, level] = [h('span', { class: 'name' }), h('span', { class: 'hint' }), h('span', { class: 'hint level' })];
  const who = h('th', { scope: 'row', class: 'who' }, h('div', {}, name, ' ', note, ' ', level));
  /** @type {Record<string, Element>} */
  const cells = { who, ...Object.fromEntries(['rank', 'tally', 'tie-break', 'points', 'reached'].map((name) => [name, h('td', { class: name })])) };
  const removeButton = button('×', () => onRemove(), 'quiet square');
  const removal = h('td', { class: 'removal' }, removeButton);
  const element = h('tr');
  let onRemove = () => {};

  /**
   * @param {EventRow} row
   * @param {EventView} view
   * @param {{ shown: string[], reached: Map<number, string>, remove: ((row: EventRow) => void) | null }} table
   */
  function show(row, view, { shown, reached, remove }) {
    const [isOwn, tieBreak] = [row.entrant === view.you?.entrant, row.sonneborn_berger.toLocaleString('en')];
    onRemove = () => remove?.(row);
    removeButton.setAttribute('aria-label', `Remove ${row.name}`);
    removeButton.title = 'Remove';
    setText(cells.rank, String(row.rank));
    setText(name, ...entrantName(row));
    setText(note, [isOwn && 'you', noteOn(row, view) || (row.room && !isOwn && 'playing'), row.corrected && 'corrected'].filter(Boolean).join(', '));
    // A phone has no room for the tie-break's column, and shows this where it decides.
    setText(level, isSplitByTieBreak(row, view) && `tie-break ${tieBreak}`);
    setText(cells.tally, `${row.won}–${row.tied}–${row.lost}`);
    setText(cells['tie-break'], tieBreak);
    setText(cells.points, row.points.toLocaleString('en'));
    setText(cells.reached, reached.get(row.entrant));
    element.classList.toggle('yours', isOwn);
    setChildren(element, [...shown.map((column) => cells[column]), remove && removal]);
    return element;
  }

  return { show };
}
