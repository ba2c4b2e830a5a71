// The exact value of a game, move by move, and of any other move that someone cares to try.
import { createColumnLabels } from '../analysis/columns.js';
import { columnScores, mistakesOf, questionsFor, scoresOf } from '../analysis/findings.js';
import { createGraph } from '../analysis/graph.js';
import { createMistakeList } from '../analysis/mistakes.js';
import { branchPly, fromQuery, toQuery, withMove } from '../analysis/study.js';
import { seatAt } from '../board/discs.js';
import { createEngine } from '../engine/engine.js';
import { verdict } from '../engine/outlook.js';
import { createScreen } from '../game/screen.js';
import { UNNAMED_SEATS } from '../game/seats.js';
import { createStepper } from '../game/stepper.js';
import { withRules } from '../game/with-rules.js';
import { resultText, turnText } from '../game/wording.js';
import { copy } from '../ui/clipboard.js';
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { announce } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';
/** @import { Study } from '../analysis/study.js' */

withRules((rules) => {
  const study = fromQuery(location.search, rules);
  if ('problem' in study) showProblem(study.problem);
  else showAnalysis(rules, study);
});

/** @param {string} problem */
function showProblem(problem) {
  showNavigation();
  const explanation = h('p', { role: 'status' }, `In this link, ${problem}.`);
  const empty = h('a', { class: 'button', href: '/analysis' }, 'Analyse from an empty board');
  mount(h('div', { class: 'message' }, h('h1', {}, 'Not a game'), explanation, empty));
}

/**
 * @param {import('../game/rules.js').Rules} rules
 * @param {Study} study
 */
function showAnalysis(rules, study) {
  const screen = createScreen({ onDrop: drop, everyClickCounts: true });
  const engine = createEngine(update);
  const stepper = createStepper((ply) => look(line().slice(0, ply)));
  const labels = createColumnLabels();
  const graph = createGraph(lookAtGame);
  const mistakeList = createMistakeList(lookAtGame);
  const value = h('p', { class: 'verdict' });
  const share = button('Copy link', () => copy(location.href, 'Link'));
  const back = button('Back to the game', () => lookAtGame(branchPly(study)), 'primary');
  const actions = h('div', { class: 'row even' });
  /** The position whose value was last spoken. @type {string | null} */
  let spoken = null;
  update();

  function isTrying() {
    return branchPly(study) < study.shown.length;
  }

  /** The moves that the stepper walks along. */
  function line() {
    return isTrying() ? study.shown : study.game;
  }

  /** @param {number} column */
  function drop(column) {
    if (!rules.result(study.shown)) change(withMove(study, column));
  }

  /** @param {number} ply */
  function lookAtGame(ply) {
    look(study.game.slice(0, ply));
  }

  /** @param {string} shown */
  function look(shown) {
    change({ ...study, shown });
  }

  /** @param {Study} next */
  function change(next) {
    study = next;
    update();
    // Last, because a browser may refuse this when it comes too often, as in a drag across the graph.
    history.replaceState(null, '', toQuery(study));
  }

  function update() {
    const { game, shown } = study;
    const result = rules.result(shown);
    const turn = result ? null : seatAt(shown.length);
    const scores = scoresOf(game, engine.answer);
    const mistakes = mistakesOf(game, engine.answer);
    engine.consider(questionsFor(study, Boolean(result), engine.answer));
    setChildren(actions, [isTrying() && back, share]);
    screen.show({
      moves: shown,
      result,
      turn,
      mover: turn,
      playable: true,
      seats: UNNAMED_SEATS,
      status: result ? resultText(result) : turnText(seatAt(shown.length)),
      title: 'Analysis',
      lead: [value],
      overlay: turn && labels.show(columnScores(shown, engine.answer), shown.length),
      toolbar: [stepper.show(shown.length, line().length)],
      panels: [
        engine.failure(),
        game !== '' && graph.show(scores, mistakes, branchPly(study)),
        actions,
        game !== '' && mistakeList.show(mistakes, !scores.includes(undefined), isTrying() ? null : shown.length),
      ],
    });
    showValue(Boolean(result));
  }

  /** @param {boolean} isOver */
  function showValue(isOver) {
    const score = engine.answer({ want: 'score', moves: study.shown });
    if (isOver) return setText(value, 'Step back to try other moves');
    if (score === undefined) return setText(value, engine.failure() ? 'Not solved' : 'Solving…');
    const words = `${verdict(score, study.shown.length)} with best play`;
    setText(value, words);
    if (spoken !== study.shown) announce(`${words}.`);
    spoken = study.shown;
  }
}
