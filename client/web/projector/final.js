import { rosterOf } from '../event/names.js';
import { h, setChildren, setText } from '../ui/dom.js';
/** @import { EventMatch, EventView } from '../wire.js' */

/** A knock-out's final, which has the whole slide: the board, between the two finalists and their points. */
export function createFinal() {
  const finalists = [0, 1].map(() => h('div', { class: 'finalist' }));
  const element = h('div', { class: 'final' });

  /**
   * @param {EventView} view
   * @param {EventMatch} match
   * @param {Element} centre
   */
  function show(view, { entrants, points, winner }, centre) {
    const roster = rosterOf(view);
    entrants.forEach((entrant, side) => {
      const seed = roster.rows.get(entrant ?? 0)?.seed;
      const standing = entrant === winner ? 'Winner' : seed ? `Seed ${seed}` : '';
      setText(finalists[side], h('p', { class: 'name' }, ...roster.name(entrant ?? 0)), h('b', {}, String(points[side])), h('p', { class: 'hint' }, standing));
      finalists[side].classList.toggle('through', entrant === winner);
    });
    setChildren(element, [finalists[0], centre, finalists[1]]);
    return element;
  }

  return { show };
}
