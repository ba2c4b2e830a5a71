import { MOST_ESTIMATED, movesToWin, sideAt, verdict } from '../engine/outlook.js';
import { h, setChildren, setText } from '../ui/dom.js';
/** @import { Value } from '../engine/questions.js' */

/** A win that takes this many moves, or more, has the shortest bar. */
const SLOWEST_WIN = 21;
/** The slowest win still gets this much of the height: a win of any length is far from a draw. */
const LEAST_HEIGHT = 0.35;

/**
 * A bar for each position of the game: up if Red wins it, down if Black does, longer for a quicker
 * win. An estimate's bar is hollow. An unseen slider lies over the bars, for the pointer, the keys and screen readers alike.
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
  const keys = [['red', 'Red wins'], ['black', 'Black wins'], ['slip', 'Mistake'], ['estimate', 'Estimate'], ['doubt', 'In doubt']].map(([kind, text]) => h('span', { class: kind }, text));
  const key = h('p', { class: 'key hint', 'aria-hidden': 'true' });
  const element = h('section', { class: 'card' }, h('div', { class: 'titled' }, h('h2', {}, 'With best play'), progress), frame, key);

  /**
   * @param {(Value | undefined)[]} values By the number of moves.
   * @param {import('./findings.js').Mistake[]} mistakes
   * @param {number} current
   */
  function show(values, mistakes, current) {
    while (bars.length < values.length) bars.push(h('div'));
    setChildren(plot, bars.slice(0, values.length));
    values.forEach((value, ply) => {
      const fault = mistakes.find((mistake) => mistake.from.length === ply)?.fault;
      const side = value?.score ? sideAt(value.score > 0 ? ply : ply + 1).toLowerCase() : value ? 'level' : 'unknown';
      bars[ply].className = [side, value?.isEstimate && 'estimate', ply === current && 'current', fault && (fault === 'doubt' ? 'doubt' : 'slip')].filter(Boolean).join(' ');
      if (value) bars[ply].style.setProperty('--size', String(heightOf(value)));
    });
    const known = values.filter(Boolean).length;
    const value = values[current];
    setChildren(key, values.some((each) => each?.isEstimate) ? keys : keys.slice(0, 3));
    frame.style.setProperty('--bars', String(values.length));
    frame.ariaBusy = String(known < values.length);
    setText(progress, known < values.length && `Solving: ${known} of ${values.length}`);
    slider.max = String(values.length - 1);
    slider.value = String(current);
    slider.ariaValueText = `${current}: ${value ? verdict(value, current) : 'not known yet'}`;
    return element;
  }

  return { show };
}

/** @param {Value} value */
function heightOf(value) {
  if (value.isEstimate) return Math.abs(value.score) / MOST_ESTIMATED;
  return LEAST_HEIGHT + (1 - LEAST_HEIGHT) * Math.max(0, 1 - movesToWin(value) / SLOWEST_WIN);
}
