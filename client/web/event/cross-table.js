import { h } from '../ui/dom.js';
import { entrantName } from './names.js';
import { pointsOf } from './scores.js';
/** @import { EventGame, EventRow } from '../wire.js' */

/** Points from removed entrants still count, so they share one column. No entrant has this number. */
const REMOVED = 0;

/**
 * A round robin's results: a row for each entrant, with the points that they took from each other one.
 * @param {EventRow[]} standings
 * @param {EventGame[]} games
 */
export function crossTable(standings, games) {
  const listed = new Set(standings.map((row) => row.entrant));
  const counting = games.filter((game) => game.result && !game.annulled);
  const hasRemoved = counting.some(({ entrants }) => entrants.some((entrant) => !listed.has(entrant)));
  /** By "entrant opponent". @type {Map<string, Element[]>} */
  const scores = new Map();
  for (const game of counting) {
    game.entrants.forEach((entrant, index) => {
      const [opponent, points] = [game.entrants[1 - index], pointsOf(game)[index]];
      const pair = `${entrant} ${listed.has(opponent) ? opponent : REMOVED}`;
      scores.set(pair, [...(scores.get(pair) ?? []), h('span', { 'data-points': points }, `${points}${game.corrected ? '*' : ''}`)]);
    });
  }
  const cell = (/** @type {EventRow} */ row, /** @type {number} */ opponent) => {
    const points = scores.get(`${row.entrant} ${opponent}`) ?? [];
    return h('td', { class: row.entrant === opponent && 'self' }, ...points.flatMap((each) => [each, ' ']));
  };
  const numbers = standings.map((row, index) => h('th', { scope: 'col', title: row.name }, String(index + 1), h('span', { class: 'unseen' }, ` ${row.name}`)));
  const rows = standings.map((row, index) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('div', { class: 'name' }, h('span', { class: 'hint' }, `${index + 1} `), ...entrantName(row))),
      // Beside the name, the total is in view on a phone.
      h('td', { class: 'points' }, String(row.points)),
      ...standings.map((opponent) => cell(row, opponent.entrant)),
      hasRemoved && cell(row, REMOVED),
    ),
  );
  const header = h('tr', {}, h('th', { scope: 'col' }, 'Name'), h('th', { scope: 'col' }, 'Points'), ...numbers, hasRemoved && h('th', { scope: 'col' }, 'Removed'));
  return h('table', { class: 'cross', 'aria-label': 'Cross table' }, h('thead', {}, header), h('tbody', {}, ...rows));
}
