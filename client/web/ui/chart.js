// A value over time. The labels are HTML around a stretched drawing, so they keep the reader's text size at any width.
import { h, svg } from './dom.js';

/** @typedef {{ at: number, value: number }} Point `at` is in milliseconds since 1970. */

/** The drawing's width and height, in its own units. */
const SIDE = 1000;
/** No screen shows more steps across than this. */
const MOST_STEPS = 250;

/**
 * A screen reader gets it as one picture, named with its first, latest, lowest and highest values.
 * @param {{ label: string, points: Point[], format: (value: number) => string }} chart `points` are oldest first.
 */
export function lineChart({ label, points, format }) {
  if (!points.length) return h('p', { class: 'hint' }, `${label}: nothing yet.`);
  const [first, last] = [points[0], points[points.length - 1]];
  const [low, high] = extremes(points).map(({ value }) => value);
  const path = thinned(points).map(({ at, value }) => `${share(at, first.at, last.at)},${SIDE - share(value, low, high)}`);
  const drawing = svg(
    'svg',
    { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: 'none' },
    svg('path', { d: `M${path.join(' ')}` }),
    svg('path', { class: 'latest', d: `M${path[path.length - 1]}h0.01` }),
  );
  const dated = (/** @type {Point} */ { at, value }) => `${format(value)} on ${dateOf(at)}`;
  const summary = points.length === 1 ? dated(last) : `from ${dated(first)} to ${dated(last)}. Lowest ${format(low)}, highest ${format(high)}`;
  return h(
    'div',
    { class: 'chart', role: 'img', 'aria-label': `${label}: ${summary}.` },
    axis('values', [high, low].map((value) => format(value))),
    drawing,
    axis('dates', [first.at, last.at].map(dateOf)),
  );
}

/**
 * The labels of two ends, or one if they read the same.
 * @param {string} className
 * @param {string[]} ends
 */
function axis(className, ends) {
  return h('div', { class: className }, ...[...new Set(ends)].map((text) => h('span', {}, text)));
}

/**
 * Keeps the ends, and the lowest and highest of each run between them, so that no peak is lost.
 * @param {Point[]} points
 */
function thinned(points) {
  const run = Math.ceil(points.length / MOST_STEPS);
  const kept = new Set([points[0], points[points.length - 1]]);
  for (let start = 0; start < points.length; start += run) for (const point of extremes(points.slice(start, start + run))) kept.add(point);
  return points.filter((point) => kept.has(point));
}

/** @param {Point[]} points */
function extremes(points) {
  return [-1, 1].map((sign) => points.reduce((most, point) => (sign * point.value > sign * most.value ? point : most)));
}

/**
 * How far along a side `number` lies. A range with no length is drawn in the middle.
 * @param {number} number
 * @param {number} from
 * @param {number} to
 */
function share(number, from, to) {
  return Math.round(SIDE * (from === to ? 0.5 : (number - from) / (to - from)));
}

/** @param {number} at */
function dateOf(at) {
  return new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });
}
