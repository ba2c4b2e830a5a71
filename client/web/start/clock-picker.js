import { describeClock } from '../online/clocks.js';
import { field, h, setChildren } from '../ui/dom.js';
/** @import { TimeControl } from '../wire.js' */

const PRESETS = [
  null,
  { initial_s: 30, increment_s: 1 },
  { initial_s: 60, increment_s: 0 },
  { initial_s: 180, increment_s: 2 },
  { initial_s: 300, increment_s: 5 },
  { initial_s: 600, increment_s: 10 },
];

/** Strangers get a clock unless they choose otherwise, so that neither can keep the other waiting. */
const FOR_STRANGERS = 3;

export function createClockPicker() {
  const options = [...PRESETS.map(describeClock), 'Custom'].map((label) => h('option', {}, label));
  const select = h('select', { id: 'clock', onchange }, ...options);
  const minutes = h('input', { id: 'minutes', type: 'number', value: 5, min: 0.01, max: 180, step: 'any', required: true });
  const increment = h('input', { id: 'increment', type: 'number', value: 3, min: 0, max: 60, required: true });
  const preset = field('Clock', select);
  const custom = h('div', { class: 'row' }, field('Minutes each', minutes), field('Extra seconds per move', increment));
  const details = h('div', { class: 'options' });
  let chosen = false;

  function onchange() {
    chosen = true;
    setChildren(details, [isCustom() && custom]);
  }

  /** @param {boolean} forStranger */
  function suggest(forStranger) {
    if (!chosen) select.selectedIndex = forStranger ? FOR_STRANGERS : 0;
  }

  function isCustom() {
    return select.selectedIndex === PRESETS.length;
  }

  /** @returns {TimeControl | null} */
  function value() {
    if (!isCustom()) return PRESETS[select.selectedIndex];
    return { initial_s: Math.round(minutes.valueAsNumber * 60), increment_s: increment.valueAsNumber };
  }

  return { preset, details, value, suggest };
}
