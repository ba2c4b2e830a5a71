import { sideAt, verdict } from '../engine/outlook.js';
import { h, setChildren, setText } from '../ui/dom.js';

const BEST_SCORE = 18;
/** The slowest win still gets this much of the height: a win of any length is far from a draw. */
const LEAST_HEIGHT = 0.35;

/**
 * A bar for each position of the game: up if Red wins it, down if Black does, longer for a quicker
 * win. An unseen slider lies over the bars, for the pointer, the keys and screen readers alike.
 * @param {(ply: number) => void} onStep
 * @param {() => void} onChosen Called when a tap or a drag has ended.
 */
export function createGraph(onStep, onChosen) {
  /** @type {HTMLElement[]} */
  const bars = [];
  const plot = h('div', { class: 'plot' });
  const slider = h('input', { type: 'range', min: 0, 'aria-label': 'Move' });
  // A click on the bar from which moves are being tried changes no value, but leads back to the game too.
  for (const event of ['input', 'click']) slider.addEventListener(event, () => onStep(slider.valueAsNumber));
  slider.addEventListener('pointerup', () => setTimeout(onChosen));
  const progress = h('span', { class: 'hint' });
  const frame = h('div', { class: 'graph' }, plot, slider);
  const key = h(
    'p',
    { class: 'key hint', 'aria-hidden': 'true' },
    ...[['red', 'Red wins'], ['black', 'Black wins'], ['slip', 'Mistake']].map(([kind, text]) => h('span', { class: kind }, text)),
  );
  const element = h('section', { class: 'card' }, h('div', { class: 'titled' }, h('h2', {}, 'With best play'), progress), frame, key);

  /**
   * @param {(number | undefined)[]} scores By the number of discs.
   * @param {import('./findings.js').Mistake[]} mistakes
   * @param {number} current
   */
  function show(scores, mistakes, current) {
    while (bars.length < scores.length) bars.push(h('div'));
    setChildren(plot, bars.slice(0, scores.length));
    scores.forEach((score, ply) => {
      bars[ply].className = score ? sideAt(score > 0 ? ply : ply + 1).toLowerCase() : score === 0 ? 'level' : 'unknown';
      bars[ply].classList.toggle('current', ply === current);
      bars[ply].classList.toggle('slip', mistakes.some((mistake) => mistake.from.length === ply));
      bars[ply].style.setProperty('--size', String(LEAST_HEIGHT + ((1 - LEAST_HEIGHT) * Math.abs(score ?? 0)) / BEST_SCORE));
    });
    const known = scores.filter((score) => score !== undefined).length;
    const score = scores[current];
    frame.style.setProperty('--bars', String(scores.length));
    frame.ariaBusy = String(known < scores.length);
    setText(progress, known < scores.length && `Solving: ${known} of ${scores.length}`);
    slider.max = String(scores.length - 1);
    slider.value = String(current);
    slider.ariaValueText = `${current}: ${score === undefined ? 'not known yet' : verdict(score, current)}`;
    return element;
  }

  return { show };
}
