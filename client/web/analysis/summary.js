import { sideAt } from '../engine/outlook.js';
import { counted } from '../game/wording.js';
import { h, setText } from '../ui/dom.js';
import { headline, sideName } from './lessons.js';
/** @import { Seat } from '../wire.js' */
/** @import { Move } from './faults.js' */
/** @import { Mistake } from './findings.js' */

/**
 * How well each side played, and where the game turned.
 * @param {Seat | null} you
 */
export function createSummary(you) {
  const records = [h('span', { class: 'hint' }), h('span', { class: 'hint' })];
  const sides = records.map((record, ply) => h('li', {}, h('span', { class: `disc seat-${ply + 1}` }), h('b', {}, sideName(ply, you)), ' ', record));
  const turning = h('p');
  const element = h('section', { class: 'card summary', 'aria-label': 'Summary' }, h('ul', {}, ...sides), turning);

  /**
   * @param {(Move | null)[]} moves Null until a move's values are known.
   * @param {Mistake[]} mistakes
   */
  function show(moves, mistakes) {
    const known = moves.filter((move) => move !== null);
    const isComplete = known.length === moves.length;
    records.forEach((record, side) => {
      const isOwn = (/** @type {Move} */ { from }) => from.length % 2 === side;
      const own = known.filter(isOwn);
      const best = own.filter((move) => move.after === move.before).length;
      const slips = counted(mistakes.filter(isOwn).length, 'mistake');
      setText(record, isComplete ? `${best} of ${counted(own.length, 'move')} best, ${slips}` : 'Solving…');
    });
    setText(turning, isComplete && turningPoint(mistakes, you));
    return element;
  }

  return { show };
}

/**
 * The last move that changed the result of best play. With none, the first player's win from the empty board stood.
 * @param {Mistake[]} mistakes
 * @param {Seat | null} you
 */
function turningPoint(mistakes, you) {
  const last = mistakes.filter(({ before, after }) => Math.sign(before) !== Math.sign(after)).at(-1);
  if (last) return `The game turned at move ${last.from.length + 1}, when ${headline(last, you)}.`;
  const worst = mistakes.find(({ from }) => from.length % 2 === 1);
  const hastened = worst ? ` It turned for the worse at move ${worst.from.length + 1}, when ${headline(worst, you)}.` : '';
  return `${sideAt(0)} could force a win throughout.${hastened}`;
}
