// The analysis of a game: its values and mistakes, other moves to try, and the mistakes as puzzles.
import { seatAt } from '../board/discs.js';
import { computerAddress, lastLevel } from '../computer/pickers.js';
import { createEngine } from '../engine/engine.js';
import { verdict } from '../engine/outlook.js';
import { rules } from '../game/rules.js';
import { createScreen } from '../game/screen.js';
import { createStepper } from '../game/stepper.js';
import { resultText } from '../game/wording.js';
import { copy } from '../ui/clipboard.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { announce } from '../ui/notices.js';
import { createColumnLabels } from './columns.js';
import { columnScores, mistakesOf, movesOf, questionsFor, scoresOf } from './findings.js';
import { createGraph } from './graph.js';
import { danger, explain, headline, sideName } from './lessons.js';
import { createMistakeList } from './mistakes.js';
import { createPuzzles } from './puzzle.js';
import { branchPly, linkedStudy, shownMoves, toQuery, withMove } from './study.js';
import { createSummary } from './summary.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Seat } from '../wire.js' */
/** @import { Mistake } from './findings.js' */
/** @import { Study } from './study.js' */

/**
 * @param {AbortSignal} signal
 * @param {Study} study
 * @param {Seat | null} you The side that the reader played, if that is known.
 */
export function showAnalysis(signal, study, you) {
  const screen = createScreen(signal, { onDrop: drop, everyClickCounts: true, arrowsStep: () => !isPuzzle() });
  const engine = createEngine(signal, update);
  const stepper = createStepper(signal, (ply) => change({ ...study, ply }));
  const labels = createColumnLabels();
  const graph = createGraph(lookAtGame, screen.reveal);
  const summary = createSummary(you);
  const mistakeList = createMistakeList(you, (ply) => showBoard(() => lookAtGame(ply)));
  const value = h('p', { class: 'verdict' });
  const lessonWords = h('p');
  const lessonCard = h('div', { class: 'card prompt lesson' }, lessonWords);
  const toPuzzles = button('Solve as puzzles', startPuzzles, 'primary');
  const back = button('Back to the game', () => lookAtGame(Math.min(study.ply, branchPly(study))), 'primary');
  const backToTries = button('Back to my moves', () => showBoard(resumeTries));
  const playOn = h('a', { class: 'button' }, 'Play from here');
  const share = button('Copy link', () => copy(location.href, 'Link'));
  const actions = h('div', { class: 'row even' });
  let puzzles = puzzlesOfGame();
  /** The position whose value was last spoken. @type {string | null} */
  let spoken = null;
  addEventListener('popstate', followAddress, { signal });
  puzzles.pose(study.puzzle ?? 0);
  update();

  function followAddress() {
    const linked = linkedStudy();
    if ('problem' in linked) return location.reload();
    study = linked;
    puzzles = puzzlesOfGame();
    puzzles.pose(study.puzzle ?? 0);
    update();
  }

  function isPuzzle() {
    return typeof study.puzzle === 'number';
  }

  function puzzlesOfGame() {
    return createPuzzles(engine.answer, study.game, { you, onPose: pose, onChange: update, onLeave: lookAtGame });
  }

  /** @param {number} column */
  function drop(column) {
    if (isPuzzle()) puzzles.drop(column);
    else if (!rules.result(shownMoves(study))) change(withMove(study, column));
  }

  /** @param {number} ply */
  function lookAtGame(ply) {
    change({ ...study, line: study.game, ply, puzzle: null });
  }

  function resumeTries() {
    const line = study.tried ?? study.game;
    change({ ...study, line, ply: line.length });
  }

  /**
   * Acts, and scrolls to the board, which on a phone lies far above the controls that change it.
   * @param {() => void} action
   */
  function showBoard(action) {
    action();
    screen.reveal();
  }

  /** The puzzles have a history entry of their own, so that Back leads to the analysis. */
  function startPuzzles() {
    history.pushState(null, '');
    puzzles = puzzlesOfGame();
    pose(puzzles.first(study.line === study.game ? study.ply : -1));
  }

  /** @param {number} ply */
  function pose(ply) {
    puzzles.pose(ply);
    showBoard(() => change({ ...study, puzzle: ply }));
    screen.focus();
  }

  /** @param {Mistake} mistake */
  function isShown({ from }) {
    return study.line === study.game && from === shownMoves(study);
  }

  /** @param {Study} next */
  function change(next) {
    study = next;
    update();
    // Last, because a browser may refuse this when it comes too often, as in a drag across the graph.
    history.replaceState(null, '', toQuery(study));
  }

  function update() {
    const puzzle = isPuzzle() && puzzles.view();
    if (puzzle === null) return lookAtGame(study.puzzle ?? study.ply);
    engine.consider([...(puzzle ? puzzles.needs() : []), ...questionsFor(study.game, shownMoves(study), engine.answer)]);
    const view = puzzle || studyView();
    screen.show({ ...view, playable: true, title: 'Analysis', questions: engine.failure() ? [engine.failure()] : view.questions });
  }

  /** @returns {Omit<ScreenView, 'title'>} */
  function studyView() {
    const { game, line, ply, tried } = study;
    const shown = shownMoves(study);
    const result = rules.result(shown);
    const turn = result ? null : seatAt(ply);
    const moves = movesOf(game, engine.answer);
    const mistakes = mistakesOf(game, engine.answer);
    const current = mistakes.find(isShown);
    const lesson = current ? explain(current) : danger(shown);
    const offersPuzzle = mistakes.length > 0 && !engine.failure();
    setText(lessonWords, current && h('b', {}, `${headline(current, you)}. `), lesson?.text);
    playOn.href = computerAddress({ level: lastLevel(), seat: you ?? seatAt(ply) }, shown);
    setChildren(actions, [line !== game ? back : tried !== null && backToTries, turn && playOn, share]);
    showValue(shown, lesson ? lessonWords.textContent : null);
    return {
      moves: shown,
      result,
      turn,
      mover: turn,
      pointers: lesson?.pointers,
      status: result?.winner ? [`${sideName(result.winner - 1, you)} won with four in a row`] : result ? resultText(result) : [`${sideName(ply, you)} to move`],
      lead: [value],
      overlay: turn && labels.show(columnScores(shown, engine.answer), ply),
      toolbar: [stepper.show(ply, line.length)],
      questions: [lesson && lessonCard],
      panels: [
        actions,
        game !== '' && summary.show(moves, mistakes),
        game !== '' && mistakeList.show(mistakes, !moves.includes(null), current, offersPuzzle && toPuzzles),
        game !== '' && graph.show(scoresOf(game, engine.answer), mistakes, Math.min(ply, branchPly(study))),
      ],
    };
  }

  /**
   * @param {string} shown
   * @param {string | null} lesson It is spoken with the value.
   */
  function showValue(shown, lesson) {
    const score = engine.answer({ want: 'score', moves: shown });
    if (rules.result(shown)) return setText(value, 'Step back to try other moves');
    if (score === undefined) return setText(value, engine.failure() ? 'Not solved' : 'Solving…');
    const words = `${verdict(score, shown.length)} with best play`;
    setText(value, words);
    if (spoken !== shown) announce(`${words}. `, lesson);
    spoken = shown;
  }
}
