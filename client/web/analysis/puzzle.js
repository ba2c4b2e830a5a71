// A game's mistakes set up again, for the reader to find better moves in any order.
import { seatAt } from '../board/discs.js';
import { WON, moveName, moveTitle, sideAt } from '../engine/outlook.js';
import { problemOf, resultOf } from '../game/rules.js';
import { pointAtMove } from '../game/threats.js';
import { rulesQuery } from '../game/variants.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { load, save } from '../ui/storage.js';
import { faultOf, isFull, isProved } from './faults.js';
import { advice, consequence } from './lessons.js';
/** @import { Pointer } from '../board/board.js' */
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Seat } from '../wire.js' */
/** @import { Findings, Mistake } from './findings.js' */

/** @typedef {{ status: string, text: string, pointers?: Pointer[], isSettled?: boolean }} Judgement */

/**
 * A puzzle goes by its ply: the number of moves before the mistake. A move in doubt is no puzzle,
 * and nor is one whose answer may be to call the tie.
 * @param {Findings} findings
 * @param {string} game
 * @param {{ rules: import('../game/variants.js').Rules, you: Seat | null, onPose: (ply: number) => void, onChange: () => void, onLeave: (ply: number) => void }} options
 */
export function createPuzzles(findings, game, { rules, you, onPose, onChange, onLeave }) {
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

  const id = game + rulesQuery({ rules });
  const kept = load('puzzles', { game: id, done: /** @type {number[]} */ ([]) }, 'sessionStorage');
  const done = new Set(kept.game === id ? kept.done : []);
  let ply = 0;
  /** The move that the reader has chosen. @type {string | null} */
  let attempt = null;
  let revealed = false;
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
    [ply, attempt, revealed] = [at, null, false];
  }

  function showAnswer() {
    [attempt, revealed] = [null, true];
    onChange();
  }

  /**
   * A new move takes the place of a wrong one.
   * @param {string} move
   */
  function attemptMove(move) {
    const mistake = posed();
    if (!mistake || (attempt && judge(mistake).isSettled) || problemOf(rules, mistake.from + move)) return;
    attempt = move;
    onChange();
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
    const from = game.slice(0, ply);
    return [...findings.valuesFor([game.slice(0, ply + 1), from, from + (attempt ?? '')]), { want: 'best', moves: from }];
  }

  /**
   * @param {Mistake} mistake
   * @returns {Judgement}
   */
  function judge(mistake) {
    const { from, played, before, better } = mistake;
    const bestOutlook = better ? advice(mistake, better) : '';
    if (!attempt && revealed && better) {
      return { status: 'The answer', text: bestOutlook, pointers: pointAtMove(from, better, 'good'), isSettled: true };
    }
    if (!attempt) return { status: `Find a better move for ${sideAt(ply)}`, text: `In the game, move ${ply + 1} was ${moveName(played)}.` };
    const move = findings.moveOf(from, attempt);
    if (!move) return { status: 'Checking…', text: `You chose ${moveName(attempt)}.` };
    const fault = faultOf(move);
    if (fault === 'missed win') return { status: 'Not that one', text: `${sideAt(ply)} can make four in a row at once.` };
    if (fault && fault !== 'doubt') return { status: 'Not that one', ...consequence(move) };
    if (!isProved(move)) {
      // Where the mistake was to allow four at once, any move that does not is proved to be better.
      if (mistake.after.score <= 1 - WON) return { status: 'Correct!', text: `${moveTitle(attempt)} does not lose at once. What follows is only estimated.`, isSettled: true };
      return { status: 'Not proved', text: `The search could not prove ${moveName(attempt)} good or bad.` };
    }
    if (move.after.score === before.score) return { status: 'Correct!', text: `${moveTitle(attempt)} is a best move.`, isSettled: true };
    return { status: 'Correct!', text: `${moveTitle(attempt)} is good enough. ${bestOutlook}`, isSettled: true };
  }

  /**
   * Null if the move turns out to be no mistake, as in a link that was made by hand.
   * @returns {(Pick<ScreenView, 'moves' | 'status'> & Partial<ScreenView>) | null}
   */
  function view() {
    const [mistake, from] = [posed(), game.slice(0, ply)];
    if (!mistake) return findings.moveOf(from, game[ply]) ? null : { moves: from, status: ['Setting up the puzzle…'], panels: [leave] };
    const { status, text, pointers, isSettled } = judge(mistake);
    if (isSettled) done.add(ply);
    keep();
    const moves = from + (attempt ?? '');
    setText(words, text);
    setChildren(buttons, isSettled ? [following(ply) === undefined ? leave : next] : [attempt !== null && again, reveal]);
    return {
      moves,
      movesFrom: from,
      result: resultOf(rules, moves),
      mover: attempt && isSettled ? null : seatAt(ply),
      pointers,
      status: [status],
      questions: [element],
      panels: [showList(), leave.parentElement !== buttons && leave],
    };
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
