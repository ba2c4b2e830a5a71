import { h } from '../ui/dom.js';
import { counted, entrantName, ordinal } from './wording.js';
/** @import { EventView } from '../wire.js' */

const STEPS = 3;
const MOST_NAMED_BESIDE = 5;

/** The first three of an event that is over. Entrants who share a rank stand equally high. */
export function createPodium() {
  const element = h('div', { class: 'podium' });
  let drawn = '';

  /**
   * @param {EventView} view
   * @returns {Element | null} Nothing unless it is over, and somebody has played.
   */
  function show({ status, standings }) {
    const placed = standings.filter((row) => row.rank <= STEPS && row.won + row.tied + row.lost > 0);
    if (status !== 'over' || !placed.length) return null;
    if (drawn === JSON.stringify(placed)) return element;
    drawn = JSON.stringify(placed);
    const steps = placed.slice(0, STEPS).map((row) =>
      h(
        'li',
        { 'data-rank': row.rank },
        h('b', { class: 'name' }, ...entrantName(row)),
        h('div', { class: 'step' }, h('b', {}, ordinal(row.rank)), h('span', {}, counted(row.points, 'point'))),
      ),
    );
    const others = placed.slice(STEPS);
    element.replaceChildren(h('ol', { 'aria-label': 'The podium' }, ...steps));
    const named = others.length > MOST_NAMED_BESIDE ? [counted(others.length, 'other')] : others.flatMap((row, index) => [index > 0 && ', ', ...entrantName(row)]);
    if (others.length) element.append(h('p', { class: 'hint' }, `Also ${ordinal(others[0].rank)}: `, ...named));
    return element;
  }

  return { show };
}
