import { h } from '../ui/dom.js';
import { entrantName } from './wording.js';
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
  const hasRemoved = games.some(({ entrants }) => entrants.some((entrant) => !listed.has(entrant)));
  /** By "entrant opponent". @type {Map<string, number[]>} */
  const scores = new Map();
  for (const { entrants, result } of games) {
    if (!result || isVoid(result)) continue;
    entrants.forEach((entrant, index) => {
      const opponent = entrants[1 - index];
      const pair = `${entrant} ${listed.has(opponent) ? opponent : REMOVED}`;
      scores.set(pair, [...(scores.get(pair) ?? []), pointsOf(result, index + 1)]);
    });
  }
  const cell = (/** @type {EventRow} */ row, /** @type {number} */ opponent) => {
    const points = scores.get(`${row.entrant} ${opponent}`) ?? [];
    return h('td', { class: row.entrant === opponent && 'self' }, ...points.flatMap((each) => [h('span', { 'data-points': each }, String(each)), ' ']));
  };
  const numbers = standings.map((row, index) => h('th', { scope: 'col', title: row.name }, String(index + 1), h('span', { class: 'unseen' }, ` ${row.name}`)));
  const rows = standings.map((row, index) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('div', { class: 'name' }, h('span', { class: 'hint' }, `${index + 1} `), ...entrantName(row))),
      ...standings.map((opponent) => cell(row, opponent.entrant)),
      hasRemoved && cell(row, REMOVED),
      h('td', { class: 'points' }, String(row.points)),
    ),
  );
  const header = h('tr', {}, h('th', { scope: 'col' }, 'Name'), ...numbers, hasRemoved && h('th', { scope: 'col' }, 'Removed'), h('th', { scope: 'col' }, 'Points'));
  return h('table', { class: 'cross', 'aria-label': 'Cross table' }, h('thead', {}, header), h('tbody', {}, ...rows));
}

/**
 * Whether the game counts for nothing, because the operator closed its room.
 * @param {NonNullable<EventGame['result']>} result
 */
export function isVoid({ winner, reason }) {
  return !winner && reason === 'abandoned';
}

/**
 * @param {NonNullable<EventGame['result']>} result
 * @param {number} seat
 */
export function pointsOf({ winner }, seat) {
  return winner ? 2 * Number(winner === seat) : 1;
}
