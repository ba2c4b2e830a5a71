// The board of /puzzles, with the engine behind it. Each history entry keeps how far its puzzle has come.
import { createExercise } from '../analysis/exercise.js';
import { createFindings } from '../analysis/findings.js';
import { createEngine } from '../engine/engine.js';
import { createScreen } from '../game/screen.js';
import { ORDINARY } from '../game/variants.js';
import { h, setText } from '../ui/dom.js';
import { announce } from '../ui/notices.js';
import { recall, remember } from '../ui/storage.js';
/** @import { Part } from '../game/screen.js' */

/** @typedef {{ outcome: 'solved' | 'missed' | null, isOver: boolean }} Standing */

/**
 * @typedef {object} Posed
 * @property {import('../analysis/judge.js').Task} task
 * @property {string} title
 * @property {string} caption
 * @property {Element} onward The way to the next puzzle.
 * @property {(outcome: 'solved' | 'missed') => unknown} onOutcome Called once, when the first try has ended.
 * @property {(standing: Standing) => Part[]} panels
 */

const KINDS = { day: ['Today', '/puzzles'], series: ['Series', '/puzzles?series'], mistakes: ['Your mistakes', '/puzzles?mistakes'] };

/** @param {AbortSignal} signal */
export function createPuzzleScreen(signal) {
  const screen = createScreen(signal, { onMove: (move) => exercise.move(move) });
  const engine = createEngine(signal, ORDINARY, update);
  const exercise = createExercise(signal, ORDINARY, createFindings({ rules: ORDINARY, opening: 0 }, engine.answer), update, screen.focus);
  const caption = h('p', { class: 'verdict' });
  /** @type {Posed | null} */
  let posed = null;
  let hasOutcome = false;

  /** @param {Posed} next */
  function pose(next) {
    const kept = JSON.parse(recall('puzzle', '{}'));
    const progress = kept.from === next.task.from ? kept.progress : undefined;
    const followsAnother = posed !== null;
    [posed, hasOutcome] = [next, Boolean(progress?.outcome)];
    exercise.pose(next.task, progress);
    setText(caption, next.caption);
    update();
    if (!followsAnother) return;
    announce(`Another puzzle. ${next.caption}.`);
    screen.reveal();
    screen.focus();
  }

  function update() {
    if (!posed) return;
    const { task, title, onward, onOutcome, panels } = posed;
    const { progress, needs, isOver } = exercise.settle();
    const { outcome } = progress;
    if (outcome && !hasOutcome) onOutcome(outcome);
    hasOutcome = outcome !== null;
    engine.consider(needs);
    const around = panels({ outcome, isOver });
    const view = exercise.view(onward);
    const failure = engine.failure();
    screen.show({ ...view, rules: ORDINARY, playable: true, title, lead: [caption], questions: failure ? [failure] : view.questions, panels: [...(view.panels ?? []), ...around] });
    remember('puzzle', JSON.stringify({ from: task.from, progress }));
  }

  return { pose, update };
}

/**
 * The links to the three kinds of puzzle.
 * @param {keyof typeof KINDS | null} current
 */
export function kindLinks(current) {
  const links = Object.entries(KINDS).map(([kind, [name, href]]) => h('a', { class: 'button', href, 'aria-current': kind === current && 'true' }, name));
  return h('nav', { class: 'puzzles row even', 'aria-label': 'Puzzles' }, ...links);
}
