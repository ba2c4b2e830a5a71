// Everyone in an event, on sheets: by name before the start, and then by rank or in the bracket.
import { drawTree, roundsReached } from '../event/bracket-tree.js';
import { byName, entrantName } from '../event/names.js';
import { isSplitByTieBreak, noteOn, roundName } from '../event/wording.js';
import { h } from '../ui/dom.js';
import { MOST_LINES, nameSheets } from './name-list.js';
/** @import { EventMatch, EventRow, EventView } from '../wire.js' */
/** @import { Sheet } from './sheets.js' */

/** Up to so many matches, the next round has room beside them. */
const MOST_IN_ONE_TREE = 8;
const CORRECTED = '* Corrected by the organiser';

/**
 * @param {EventView} view
 * @returns {Sheet[]}
 */
export function sheetsOf(view) {
  if (view.status === 'waiting') return nameSheets(byName(view.standings), (row) => ({ name: entrantName(row), note: noteOn(row, view) }), { title: 'Entrants' });
  const matches = view.bracket?.at(-1);
  return view.status === 'running' && matches?.length ? bracketSheets(view, matches) : standingsSheets(view);
}

/** @param {EventView} view */
function standingsSheets(view) {
  const [isOver, isKnockout, reached] = [view.status === 'over', view.format === 'knockout', roundsReached(view)];
  const hasTieBreak = (/** @type {EventRow} */ row) => isOver && isSplitByTieBreak(row, view);
  const lineOf = (/** @type {EventRow} */ row) => ({
    rank: row.rank,
    hasMedal: row.points > 0 && !row.unplayed,
    name: [...entrantName(row), row.corrected && '*'],
    note: noteOn(row, view),
    detail: isKnockout ? reached.get(row.entrant) : hasTieBreak(row) ? row.sonneborn_berger.toLocaleString('en') : '',
    figure: isKnockout ? '' : row.points.toLocaleString('en'),
  });
  const figures = isKnockout ? 'Round reached' : view.standings.some(hasTieBreak) ? 'Tie-break and points' : 'Points';
  return nameSheets(view.standings, lineOf, { title: isOver ? 'Final standings' : 'Standings', legend: view.corrections ? `${CORRECTED} · ${figures}` : figures });
}

/**
 * The present round, and where it leads. A long one is cut into parts of the tree, two to a sheet.
 * @param {EventView} view
 * @param {EventMatch[]} matches
 * @returns {Sheet[]}
 */
function bracketSheets(view, matches) {
  const round = (view.bracket?.length ?? 1) - 1;
  const isWhole = matches.length <= MOST_IN_ONE_TREE;
  let size = isWhole ? matches.length : matches.length / 2;
  while (mostLines(matches, size) > MOST_LINES) size /= 2;

  /** @param {number[]} parts */
  function draw(parts) {
    const forest = h('div', { class: isWhole ? 'forest whole' : 'forest' }, ...parts.map((part) => drawTree(view, { round, size, part, boxed: isWhole ? 2 : 1 })));
    forest.style.setProperty('--lines', String(mostLines(matches, size)));
    forest.style.setProperty('--matches', String(size));
    return forest;
  }

  const legend = [view.corrections && CORRECTED, isWhole && roundName(view, round + 2)].filter(Boolean).join(' · ');
  const pairs = isWhole ? [[0]] : Array.from({ length: matches.length / size / 2 }, (_, sheet) => [2 * sheet, 2 * sheet + 1]);
  return pairs.map((parts) => ({ title: roundName(view, round + 1), legend, draw: () => draw(parts) }));
}

/**
 * The names in the fullest run of `size` matches. A bye has one.
 * @param {EventMatch[]} matches
 * @param {number} size
 */
function mostLines(matches, size) {
  const runs = Array.from({ length: matches.length / size }, (_, part) => matches.slice(part * size, (part + 1) * size));
  return Math.max(...runs.map((run) => run.flatMap((match) => match.entrants).filter(Boolean).length));
}
