// One puzzle on the board: the reader's moves, the defence, and the card that says how it stands.
import { seatAt } from '../board/discs.js';
import { problemOf, resultOf } from '../game/rules.js';
import { createStepper } from '../game/stepper.js';
import { button, h, prefersStillness, setChildren, setText } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';
import { createBestPlay } from './best-play.js';
import { MEANINGS } from './ideas.js';
import { createJudge } from './judge.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Judgement, Task } from './judge.js' */

/**
 * @typedef {object} Progress
 * @property {string} line The moves since the puzzle's position, by both sides.
 * @property {boolean} isRevealed Whether the answer is on show.
 * @property {'solved' | 'missed' | null} outcome How the first try went. Asking for an answer is a miss.
 */

/** @typedef {ReturnType<typeof createExercise>} Exercise */

/** @type {Progress} */
const UNTRIED = { line: '', isRevealed: false, outcome: null };
/** The defence lets the reader's disc fall first. */
const PAUSE_MS = 400;

/**
 * @param {AbortSignal} signal
 * @param {import('../game/variants.js').Rules} rules
 * @param {import('./findings.js').Findings} findings
 * @param {() => void} onChange
 * @param {() => void} focusBoard
 */
export function createExercise(signal, rules, findings, onChange, focusBoard) {
  const judge = createJudge(rules, findings, createBestPlay(findings.answer));
  const pause = new Timer(signal);
  const stepper = createStepper(signal, step);
  const words = h('p', { 'aria-live': 'polite' });
  const buttons = h('div', { class: 'row even' });
  const card = h('div', { class: 'card prompt lesson' }, words, buttons);
  const again = button('Try again', () => goBack({ line: beforeOwnMove() }), 'primary');
  const takeBack = button('Take it back', () => goBack({ line: beforeOwnMove() }));
  const reveal = button('Show the answer', () => goBack({ line: lineToMoveFrom(judged()) ?? beforeOwnMove(), isRevealed: true, outcome: progress.outcome ?? 'missed' }));
  const [ideaName, ideaMeaning] = [h('h2'), h('p', { class: 'hint' })];
  const ideaCard = h('section', { class: 'card idea' }, ideaName, ideaMeaning);

  /** @type {Task} */
  let task = { from: '', played: '' };
  let progress = UNTRIED;
  /** How many moves of a refutation are on the board. */
  let steps = 1;
  return { pose, move, settle, view };

  /**
   * @param {Task} next
   * @param {Progress} [soFar]
   */
  function pose(next, soFar = UNTRIED) {
    [task, progress, steps] = [next, soFar, 1];
    pause.clear();
  }

  /** @param {string} chosen */
  function move(chosen) {
    const line = lineToMoveFrom(judged());
    if (line === null || problemOf(rules, task.from + line + chosen)) return;
    if (!prefersStillness()) pause.set(PAUSE_MS, onChange);
    change({ line: line + chosen, isRevealed: false });
  }

  /** Makes the defence's move if it is due, and says how the puzzle stands. */
  function settle() {
    const { reply } = judged();
    if (reply && !pause.isSet) progress = { ...progress, line: progress.line + reply };
    const { stage, needs = [] } = judged();
    if (stage === 'missed' || stage === 'solved') progress = { ...progress, outcome: progress.outcome ?? stage };
    return { progress, needs, isOver: isOver(stage) };
  }

  /**
   * @param {Element} onward It is offered once the puzzle is over.
   * @returns {Pick<ScreenView, 'moves' | 'status'> & Partial<ScreenView>}
   */
  function view(onward) {
    const judgement = judged();
    const { stage, status, text, pointers, refutation, idea } = judgement;
    const made = task.from + progress.line;
    const moves = refutation && !pause.isSet ? refutation.game.slice(0, made.length + steps) : made;
    const line = lineToMoveFrom(judgement);
    const result = resultOf(rules, moves);
    const you = seatAt(task.from.length);
    setText(words, text);
    setChildren(buttons, isOver(stage) ? [onward] : [(stage === 'missed' || stage === 'unproved') && again, stage === 'slower' && takeBack, !progress.isRevealed && reveal]);
    setText(ideaName, idea && `The idea: ${idea.name}`);
    setText(ideaMeaning, idea && MEANINGS[idea.name]);
    return {
      moves,
      movesFrom: task.from + (line ?? progress.line),
      result,
      you,
      mover: line === null ? null : you,
      pointers: refutation?.idea?.at === moves ? refutation.idea.pointers : pointers,
      status: [status, stage === 'solved' && progress.outcome === 'missed' && ' Not at the first try', result && !result.winner && " (it's a tie)"],
      toolbar: refutation && [stepper.show(moves.length - made.length, refutation.game.length - made.length)],
      questions: [card],
      panels: [idea && ideaCard],
    };
  }

  function judged() {
    return judge(task, progress.line, progress.isRevealed);
  }

  /**
   * Null while no move is wanted. A new move takes the place of a wrong one.
   * @param {Judgement} judgement
   */
  function lineToMoveFrom({ stage }) {
    if (stage === 'missed' || stage === 'unproved') return beforeOwnMove();
    // A mistake's answer may still be tried on the board.
    return stage !== 'solved' && progress.line.length % 2 === 0 ? progress.line : null;
  }

  function beforeOwnMove() {
    return progress.line.slice(0, progress.line.length % 2 ? -1 : -2);
  }

  /** @param {number} count */
  function step(count) {
    steps = count;
    onChange();
  }

  /**
   * The button that was pressed goes, and a move is wanted next.
   * @param {Partial<Progress>} changes
   */
  function goBack(changes) {
    change(changes);
    focusBoard();
  }

  /** @param {Partial<Progress>} changes */
  function change(changes) {
    progress = { ...progress, ...changes };
    step(1);
  }
}

/** @param {Judgement['stage']} stage */
function isOver(stage) {
  return stage === 'solved' || stage === 'shown';
}
