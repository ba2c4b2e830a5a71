import { sideAt } from '../engine/outlook.js';
import { counted } from '../game/wording.js';
import { h, setText } from '../ui/dom.js';
import { isBest, isProved } from './faults.js';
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
   * @param {Mistake[]} mistakes Those that are proved.
   */
  function show(moves, mistakes) {
    const known = moves.filter((move) => move !== null);
    const isComplete = known.length === moves.length;
    records.forEach((record, side) => {
      const isOwn = (/** @type {Move} */ { from }) => from.length % 2 === side;
      const own = known.filter(isOwn);
      const proved = own.filter(isProved);
      const best = own.filter(isBest).length;
      const slips = counted(mistakes.filter(isOwn).length, 'mistake');
      const estimated = own.length - proved.length;
      const tally = estimated ? [proved.length && `${best} of ${counted(proved.length, 'solved move')} best`, `${slips} proved`, `${counted(estimated, 'move')} only estimated`] : [`${best} of ${counted(own.length, 'move')} best`, slips];
      setText(record, isComplete ? tally.filter(Boolean).join(', ') : 'Solving…');
    });
    setText(turning, isComplete && known.length > 0 && turningPoint(known, mistakes, you));
    return element;
  }

  return { show };
}

/**
 * The last move that is proved to have changed the result of best play. With none, the result from the start stood.
 * @param {Move[]} moves
 * @param {Mistake[]} mistakes
 * @param {Seat | null} you
 */
function turningPoint(moves, mistakes, you) {
  const last = mistakes.filter((move) => isProved(move) && Math.sign(move.before.score) !== Math.sign(move.after.score)).at(-1);
  const isSureSince = (/** @type {number} */ ply) => moves.every((move) => move.from.length < ply || isProved(move));
  if (last && isSureSince(last.from.length)) return `The game turned at move ${last.from.length + 1}, when ${headline(last, you)}.`;
  if (!isSureSince(0)) return 'Where the game turned is not proved, since some of it is only estimated.';
  const [{ from, before }] = moves;
  if (!before.score) return 'With best play it was a draw throughout.';
  const winnersPly = from.length + (before.score > 0 ? 0 : 1);
  const worst = mistakes.find((mistake) => mistake.from.length % 2 !== winnersPly % 2);
  const hastened = worst ? ` It turned for the worse at move ${worst.from.length + 1}, when ${headline(worst, you)}.` : '';
  return `${sideAt(winnersPly)} could force a win throughout.${hastened}`;
}
