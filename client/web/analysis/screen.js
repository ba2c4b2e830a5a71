// The analysis of a game: its values and mistakes, other moves to try, and the mistakes as puzzles.
import { seatAt } from '../board/discs.js';
import { computerAddress, lastLevel } from '../computer/pickers.js';
import { createEngine } from '../engine/engine.js';
import { verdict } from '../engine/outlook.js';
import { gameQuery } from '../game/links.js';
import { resultOf } from '../game/rules.js';
import { createScreen } from '../game/screen.js';
import { createStepper } from '../game/stepper.js';
import { resultText } from '../game/wording.js';
import { copy } from '../ui/clipboard.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { announce } from '../ui/notices.js';
import { createColumnLabels } from './columns.js';
import { createExercise } from './exercise.js';
import { createFindings } from './findings.js';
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
  const { rules } = study;
  const screen = createScreen(signal, { onMove, everyClickCounts: true, arrowsStep: () => !isPuzzle() });
  const engine = createEngine(signal, rules, update);
  const findings = createFindings(study, engine.answer);
  const exercise = createExercise(signal, rules, findings, update, screen.focus);
  const stepper = createStepper(signal, (ply) => change({ ...study, ply }));
  const labels = createColumnLabels(rules);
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
  /** The position whose value was last spoken, with that value. @type {string | null} */
  let spoken = null;
  addEventListener('popstate', followAddress, { signal });
  puzzles.pose(study.puzzle ?? 0);
  update();

  function followAddress() {
    const linked = linkedStudy();
    if ('problem' in linked || gameQuery({ ...linked, moves: '' }) !== gameQuery({ ...study, moves: '' })) return location.reload();
    study = linked;
    puzzles = puzzlesOfGame();
    puzzles.pose(study.puzzle ?? 0);
    update();
  }

  function isPuzzle() {
    return typeof study.puzzle === 'number';
  }

  function puzzlesOfGame() {
    return createPuzzles(findings, exercise, study.game, { rules, you, onPose: pose, onLeave: lookAtGame });
  }

  /** @param {string} move */
  function onMove(move) {
    if (isPuzzle()) puzzles.attemptMove(move);
    else if (!resultOf(rules, shownMoves(study))) change(withMove(study, move));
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
    engine.consider([...(puzzle ? puzzles.needs() : []), ...findings.questionsFor(study.game, shownMoves(study))]);
    const view = puzzle || studyView();
    screen.show({ ...view, rules, opening: study.opening, playable: true, title: 'Analysis', questions: engine.failure() ? [engine.failure()] : view.questions });
  }

  /** @returns {Omit<ScreenView, 'title'>} */
  function studyView() {
    const { game, line, ply, tried } = study;
    const shown = shownMoves(study);
    const result = resultOf(rules, shown);
    const turn = result ? null : seatAt(ply);
    const moves = findings.movesOf(game);
    const faults = findings.faultsOf(game);
    const mistakes = faults.filter(({ fault }) => fault !== 'doubt');
    const current = faults.find(isShown);
    const lesson = current ? explain(current) : danger(rules, shown);
    const offersPuzzle = mistakes.length > 0 && !engine.failure();
    setText(lessonWords, current && h('b', {}, `${headline(current, you)}. `), lesson?.text);
    playOn.href = computerAddress({ level: lastLevel(), seat: you ?? seatAt(ply) }, rules, shown);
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
      overlays: turn ? labels.show(findings.options(shown)) : [],
      toolbar: [stepper.show(ply, line.length)],
      questions: [lesson && lessonCard],
      panels: [
        actions,
        moves.length > 0 && summary.show(moves, mistakes),
        moves.length > 0 && mistakeList.show(faults, moves, current, offersPuzzle && toPuzzles),
        game !== '' && graph.show(findings.valuesOf(game), faults, Math.min(ply, branchPly(study))),
      ],
    };
  }

  /**
   * @param {string} shown
   * @param {string | null} lesson It is spoken with the value.
   */
  function showValue(shown, lesson) {
    const worth = findings.valueOf(shown);
    if (resultOf(rules, shown)) return setText(value, 'Step back to try other moves');
    if (!worth) return setText(value, engine.failure() ? 'Not solved' : 'Solving…');
    const words = verdict(worth, shown.length) + (worth.isEstimate ? '' : ' with best play');
    setText(value, words);
    if (spoken !== shown + words) announce(`${words}. `, lesson);
    spoken = shown + words;
  }
}
