import { describeClock } from '../online/clocks.js';
import { field, h, setChildren } from '../ui/dom.js';
import { setDaysInForce } from '../ui/help.js';
/** @import { TimeControl } from '../wire.js' */

/** @typedef {{ clock?: TimeControl | null, days?: number | null }} Pace */

const CLOCKS = [[30, 1], [60, 0], [180, 2], [300, 5], [600, 10]].map(([initial_s, increment_s]) => ({ clock: { initial_s, increment_s } }));
const DAYS = [1, 2, 3, 5, 7, 14];

/** Strangers get a clock unless they choose otherwise, so that neither can keep the other waiting. */
const FOR_STRANGERS = 3;

/** @param {Pace} [first] What is chosen to begin with. It joins the list if that lacks it. */
export function createClockPicker(first = {}) {
  const label = (/** @type {Pace} */ { clock, days }) => describeClock(clock, days);
  /** @type {Map<string, Pace>} */
  const paces = new Map([{}, ...CLOCKS, ...DAYS.map((days) => ({ days })), first].map((pace) => [label(pace), pace]));
  const options = [...paces.keys(), 'Custom'].map((text) => h('option', { selected: text === label(first) }, text));
  const select = h('select', { id: 'clock', onchange }, ...options);
  const minutes = h('input', { id: 'minutes', type: 'number', value: 5, min: 0.01, max: 180, step: 'any', required: true });
  const increment = h('input', { id: 'increment', type: 'number', value: 3, min: 0, max: 60, required: true });
  const preset = field('Clock', select);
  const custom = h('div', { class: 'row' }, field('Minutes each', minutes), field('Extra seconds per move', increment));
  const details = h('div', { class: 'options' });
  let chosen = false;

  function onchange() {
    chosen = true;
    setDaysInForce(value().days);
    setChildren(details, [!paces.has(select.value) && custom]);
  }

  /**
   * @param {boolean} forStranger
   * @param {boolean} forFriend Only friends can take days.
   */
  function suggest(forStranger, forFriend) {
    chosen &&= forFriend || !value().days;
    setChildren(select, options.filter((option) => forFriend || !paces.get(option.value)?.days));
    if (!chosen) select.selectedIndex = forStranger ? FOR_STRANGERS : 0;
    setDaysInForce(value().days);
  }

  /** @returns {Pace} */
  function value() {
    return paces.get(select.value) ?? { clock: { initial_s: Math.round(minutes.valueAsNumber * 60), increment_s: increment.valueAsNumber } };
  }

  return { preset, details, value, suggest };
}
