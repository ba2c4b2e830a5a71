// A game's mistakes set up again, for the reader to find better moves in any order.
import { nextDisc, seatAt } from '../board/discs.js';
import { sideAt } from '../engine/outlook.js';
import { rules } from '../game/rules.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { load, save } from '../ui/storage.js';
import { faultOf } from './faults.js';
import { mistakesOf, moveOf, movesOf, scoreOf } from './findings.js';
import { advice, consequence } from './lessons.js';
/** @import { Pointer } from '../board/board.js' */
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Seat } from '../wire.js' */
/** @import { Answer, Mistake } from './findings.js' */

/** @typedef {{ status: string, text: string, pointers?: Pointer[], isSettled?: boolean }} Judgement */

/**
 * A puzzle goes by its ply: the number of discs before the mistake.
 * @param {Answer} answer
 * @param {string} game
 * @param {{ you: Seat | null, onPose: (ply: number) => void, onChange: () => void, onLeave: (ply: number) => void }} options
 */
export function createPuzzles(answer, game, { you, onPose, onChange, onLeave }) {
  const words = h('p', { 'aria-live': 'polite' });
  const buttons = h('div', { class: 'row even' });
  const element = h('div', { class: 'card prompt lesson' }, words, buttons);
  const again = button('Try again', () => onPose(ply), 'primary');
  const reveal = button('Show the answer', showAnswer);
  const next = button('Next mistake', () => onPose(following(ply) ?? ply), 'primary');
  const leave = button('Back to the game', () => onLeave(ply));
  const [title, row] = [h('h2'), h('div', { class: 'row' })];
  const list = h('section', { class: 'card puzzles' }, title, row);
  /** By ply. @type {HTMLElement[]} */
  const choices = [];

  const kept = load('puzzles', { game, done: /** @type {number[]} */ ([]) }, 'sessionStorage');
  const done = new Set(kept.game === game ? kept.done : []);
  let ply = 0;
  /** The column that the reader has chosen. @type {number | null} */
  let attempt = null;
  let revealed = false;
  return { first, pose, drop, needs, view };

  /**
   * The puzzle to begin with. Once all are done, they begin again.
   * @param {number} seen The ply on the board, whose answer the reader may have before them.
   */
  function first(seen) {
    if (mistakesOf(game, answer).every(({ from }) => done.has(from.length))) done.clear();
    keep();
    return following(-1, seen) ?? seen;
  }

  /**
   * The next that is not done, going round from the last to the first. The reader's own come before the opponent's.
   * @param {number} after
   */
  function following(after, except = after) {
    const open = mistakesOf(game, answer).map(({ from }) => from.length).filter((each) => each !== except && !done.has(each));
    const own = open.filter((each) => seatAt(each) === you);
    const candidates = own.length ? own : open;
    return candidates.find((each) => each > after) ?? candidates.at(0);
  }

  /** @param {number} at */
  function pose(at) {
    [ply, attempt, revealed] = [at, null, false];
  }

  function showAnswer() {
    [attempt, revealed] = [null, true];
    onChange();
  }

  /**
   * A new disc takes the place of a wrong one.
   * @param {number} column
   */
  function drop(column) {
    const mistake = posed();
    if (!mistake || (attempt && judge(mistake).isSettled)) return;
    attempt = column;
    onChange();
  }

  function keep() {
    save('puzzles', { game, done: [...done] }, 'sessionStorage');
  }

  function posed() {
    return mistakesOf(game, answer).find(({ from }) => from.length === ply);
  }

  /** @returns {import('../engine/questions.js').Question[]} */
  function needs() {
    const from = game.slice(0, ply);
    return [scoreOf(game.slice(0, ply + 1)), scoreOf(from), scoreOf(from + (attempt ?? '')), { want: 'best', moves: from }];
  }

  /**
   * @param {Mistake} mistake
   * @returns {Judgement}
   */
  function judge(mistake) {
    const { from, column, before, better } = mistake;
    const bestOutlook = better ? advice(mistake, better) : '';
    if (!attempt && revealed && better) {
      return { status: 'The answer', text: bestOutlook, pointers: [{ ...nextDisc(from, better), kind: 'good' }], isSettled: true };
    }
    if (!attempt) return { status: `Find a better move for ${sideAt(ply)}`, text: `In the game, move ${ply + 1} was column ${column}.` };
    const move = moveOf(from, attempt, answer);
    if (!move) return { status: 'Checking…', text: `You chose column ${attempt}.` };
    const fault = faultOf(move);
    if (fault === 'missed win') return { status: 'Not that one', text: `${sideAt(ply)} can make four in a row at once.` };
    if (fault) return { status: 'Not that one', ...consequence(move) };
    if (move.after === before) return { status: 'Correct!', text: `Column ${attempt} is a best move.`, isSettled: true };
    return { status: 'Correct!', text: `Column ${attempt} is good enough. ${bestOutlook}`, isSettled: true };
  }

  /**
   * Null if the move turns out to be no mistake, as in a link that was made by hand.
   * @returns {(Pick<ScreenView, 'moves' | 'status'> & Partial<ScreenView>) | null}
   */
  function view() {
    const [mistake, from] = [posed(), game.slice(0, ply)];
    if (!mistake) return movesOf(game, answer)[ply] ? null : { moves: from, status: ['Setting up the puzzle…'], panels: [leave] };
    const { status, text, pointers, isSettled } = judge(mistake);
    if (isSettled) done.add(ply);
    keep();
    const moves = from + (attempt ?? '');
    setText(words, text);
    setChildren(buttons, isSettled ? [following(ply) === undefined ? leave : next] : [attempt !== null && again, reveal]);
    return {
      moves,
      result: rules.result(moves),
      mover: attempt && isSettled ? null : seatAt(ply),
      pointers,
      status: [status],
      questions: [element],
      panels: [showList(), leave.parentElement !== buttons && leave],
    };
  }

  function showList() {
    const plies = mistakesOf(game, answer).map(({ from }) => from.length);
    const more = movesOf(game, answer).includes(null) ? ', and still looking' : '';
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
