import { counted } from '../game/wording.js';
import { h, setText } from '../ui/dom.js';
import { entrantName, ordinal } from './wording.js';

const STEPS = 3;
const MOST_NAMED_BESIDE = 5;

/** The first three of an event that is over, if somebody has played. Entrants who share a rank stand equally high. */
export function createPodium() {
  const element = h('div', { class: 'podium' });

  /** @param {import('../wire.js').EventView} view */
  function show({ status, standings }) {
    const placed = standings.filter((row) => row.rank <= STEPS && row.won + row.tied + row.lost > 0);
    if (status !== 'over' || !placed.length) return null;
    const steps = placed.slice(0, STEPS).map((row) =>
      h(
        'li',
        { 'data-rank': row.rank },
        h('b', { class: 'name' }, ...entrantName(row)),
        h('div', { class: 'step' }, h('b', {}, ordinal(row.rank)), h('span', {}, counted(row.points, 'point'))),
      ),
    );
    const others = placed.slice(STEPS);
    const named = others.length > MOST_NAMED_BESIDE ? [counted(others.length, 'other')] : others.flatMap((row, index) => [index > 0 && ', ', ...entrantName(row)]);
    const also = others.length > 0 && h('p', { class: 'hint' }, `Also ${ordinal(others[0].rank)}: `, ...named);
    setText(element, h('ol', { 'aria-label': 'The podium' }, ...steps), also);
    return element;
  }

  return { show };
}
