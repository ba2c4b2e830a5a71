// A game's mistakes set up again, for the reader to find better moves in any order.
import { seatAt } from '../board/discs.js';
import { rulesQuery } from '../game/variants.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { load, save } from '../ui/storage.js';
import { isFull } from './faults.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Seat } from '../wire.js' */
/** @import { Findings } from './findings.js' */

/**
 * A puzzle goes by its ply: the number of moves before the mistake. A move in doubt is no puzzle,
 * and nor is one whose answer may be to call the tie.
 * @param {Findings} findings
 * @param {import('./exercise.js').Exercise} exercise
 * @param {string} game
 * @param {{ rules: import('../game/variants.js').Rules, you: Seat | null, onPose: (ply: number) => void, onLeave: (ply: number) => void }} options
 */
export function createPuzzles(findings, exercise, game, { rules, you, onPose, onLeave }) {
  const next = button('Next mistake', () => onPose(following(ply) ?? ply), 'primary');
  const leave = button('Back to the game', () => onLeave(ply));
  const [title, row] = [h('h2'), h('div', { class: 'row' })];
  const list = h('section', { class: 'card puzzles' }, title, row);
  /** By ply. @type {HTMLElement[]} */
  const choices = [];

  const id = game + rulesQuery({ rules });
  const kept = load('puzzles', { game: id, done: /** @type {number[]} */ ([]) }, 'sessionStorage');
  const done = new Set(kept.game === id ? kept.done : []);
  let ply = 0;
  return { first, pose, attemptMove, needs, view };

  /**
   * The puzzle to begin with. Once all are done, they begin again.
   * @param {number} seen The ply on the board, whose answer the reader may have before them.
   */
  function first(seen) {
    if (mistakes().every(({ from }) => done.has(from.length))) done.clear();
    keep();
    return following(-1, seen) ?? seen;
  }

  /**
   * The next that is not done, going round from the last to the first. The reader's own come before the opponent's.
   * @param {number} after
   */
  function following(after, except = after) {
    const open = mistakes().map(({ from }) => from.length).filter((each) => each !== except && !done.has(each));
    const own = open.filter((each) => seatAt(each) === you);
    const candidates = own.length ? own : open;
    return candidates.find((each) => each > after) ?? candidates.at(0);
  }

  /** @param {number} at */
  function pose(at) {
    ply = at;
    exercise.pose({ from: game.slice(0, at), played: game[at] });
  }

  /** @param {string} move */
  function attemptMove(move) {
    if (posed()) exercise.move(move);
  }

  function mistakes() {
    return findings.faultsOf(game).filter(({ fault, from, before }) => fault !== 'doubt' && !(before.score === 0 && isFull(rules, from)));
  }

  function keep() {
    save('puzzles', { game: id, done: [...done] }, 'sessionStorage');
  }

  function posed() {
    return mistakes().find(({ from }) => from.length === ply);
  }

  /** @returns {import('../engine/questions.js').Question[]} */
  function needs() {
    return [...findings.valuesFor([game.slice(0, ply + 1), game.slice(0, ply)]), ...(posed() ? exercise.settle().needs : [])];
  }

  /**
   * Null if the move turns out to be no mistake, as in a link that was made by hand.
   * @returns {(Pick<ScreenView, 'moves' | 'status'> & Partial<ScreenView>) | null}
   */
  function view() {
    const [mistake, from] = [posed(), game.slice(0, ply)];
    if (!mistake) return findings.moveOf(from, game[ply]) ? null : { moves: from, status: ['Setting up the puzzle…'], panels: [leave] };
    if (exercise.settle().isOver) done.add(ply);
    keep();
    const shown = exercise.view(following(ply) === undefined ? leave : next);
    return { ...shown, panels: [...(shown.panels ?? []), showList(), !leave.closest('.lesson') && leave] };
  }

  function showList() {
    const plies = mistakes().map(({ from }) => from.length);
    const more = findings.movesOf(game).includes(null) ? ', and still looking' : '';
    setText(title, `Puzzles: ${plies.filter((each) => done.has(each)).length} of ${plies.length} done${more}`);
    setChildren(row, plies.map((each) => {
      const choice = (choices[each] ??= button('', () => onPose(each)));
      setText(choice, h('span', { class: `disc seat-${seatAt(each)}` }), `Move ${each + 1}`, done.has(each) && ' ✓');
      choice.ariaCurrent = each === ply ? 'step' : null;
      return choice;
    }));
    return list;
  }
}
