import { counted } from '../game/wording.js';
import { h, setText } from '../ui/dom.js';
import { finalOf, roundsReached } from './bracket-tree.js';
import { entrantName, listNames } from './names.js';
import { isSplitByTieBreak, ordinal } from './wording.js';

const STEPS = 3;
const MOST_NAMED_BESIDE = 3;

/** The first three of an event that is over, if somebody has played. Entrants who share a rank stand equally high. */
export function createPodium() {
  const element = h('div', { class: 'podium' });

  /** @param {import('../wire.js').EventView} view */
  function show(view) {
    const placed = view.standings.filter((row) => row.rank <= STEPS && !row.unplayed && !row.annulled && row.won + row.tied + row.lost > 0);
    // In a knock-out that was cut short, all who are still in come first, some by a bye alone.
    const isUndecided = view.format === 'knockout' && view.cut_short && !finalOf(view)?.winner;
    if (view.status !== 'over' || !placed.length || isUndecided) return null;
    const reached = roundsReached(view);
    // A knock-out's two beaten semi-finalists share the last step.
    const partner = placed.length === STEPS + 1 && placed[STEPS];
    const steps = placed.slice(0, STEPS).map((row, index) =>
      h(
        'li',
        { 'data-rank': row.rank },
        h('b', { class: 'name' }, ...entrantName(row)),
        partner && index === STEPS - 1 && h('b', { class: 'name' }, h('i', {}, 'and '), ...entrantName(partner)),
        h('div', { class: 'step' }, h('b', {}, ordinal(row.rank)), h('span', {}, reached.get(row.entrant) ?? counted(row.points, 'point')), isSplitByTieBreak(row, view) && h('small', {}, `Tie-break ${row.sonneborn_berger.toLocaleString('en')}`)),
      ),
    );
    const others = partner ? [] : placed.slice(STEPS);
    const also = others.length > 0 && h('p', { class: 'hint' }, `Also ${ordinal(others[0].rank)}: `, ...listNames(others, MOST_NAMED_BESIDE));
    setText(element, h('ol', { 'aria-label': 'The podium' }, ...steps), also);
    return element;
  }

  return { show };
}
