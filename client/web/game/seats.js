import { ratingMark } from '../rating/marks.js';
import { h, setChildren, setText } from '../ui/dom.js';
import { markedName } from './names.js';
/** @import { Seat } from '../wire.js' */

/**
 * @typedef {object} SeatView
 * @property {string} name
 * @property {boolean} [isBot]
 * @property {string} [note] The line under the name.
 * @property {boolean} [away] Whether the note is a warning.
 * @property {import('../wire.js').SeatRating | null} [rating]
 * @property {number} [wins]
 * @property {Element} [clock]
 */

/**
 * One player's card: disc, name, score and clock.
 * @param {Seat} seat
 */
export function createSeatCard(seat) {
  const name = h('span', { class: 'name' });
  const note = h('span', { class: 'note' });
  const score = h('span', { class: 'score' });
  const fixed = [h('span', { class: `disc seat-${seat}` }), name, note];
  const element = h('div', { class: 'seat', role: 'group', 'aria-label': `Seat ${seat}` });

  /**
   * @param {SeatView} view
   * @param {boolean} toMove
   */
  function show(view, toMove) {
    setText(name, ...markedName(view.name, view.isBot));
    name.title = view.name;
    setText(note, view.note, view.rating && ratingMark(view.rating));
    setText(score, h('span', { class: 'unseen' }, 'Score: '), String(view.wins));
    element.classList.toggle('to-move', toMove);
    element.classList.toggle('away', Boolean(view.away));
    setChildren(element, [...fixed, view.wins !== undefined && score, view.clock]);
  }

  return { element, show };
}
