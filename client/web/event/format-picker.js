import { counted } from '../game/wording.js';
import { field, h, setText } from '../ui/dom.js';
import { createWays } from '../ui/forms.js';
import { MOST_ENTRANTS, MOST_ROUNDS, estimate, extentWithin, suggestedRounds } from './plan.js';
import { FORMAT_NAMES } from './wording.js';
/** @import { Format } from '../wire.js' */
/** @import { Plan } from './plan.js' */

const USUAL_MINUTES = 20;
const LONGEST_MINUTES = 1440;
/** @type {[Format, string][]} */
const HINTS = [
  ['arena', 'Game after game until time is up. People can come and go.'],
  ['swiss', 'Rounds of two games against someone on like points. Best for a club.'],
  ['knockout', 'The winner of each match goes on, up to a final.'],
  ['round_robin', 'Everyone plays everyone twice. Best for up to 8.'],
];

/**
 * The choice of a format, each with what it would mean for so many people in so much time.
 * @param {() => void} onChoice
 */
export function createFormatPicker(onChoice) {
  const people = h('input', { id: 'people', type: 'number', value: 12, min: 2, max: 100_000 });
  const available = h('input', { id: 'available', type: 'number', min: 1, placeholder: 'Any' });
  const [minutes, rounds] = [['length', LONGEST_MINUTES], ['rounds', MOST_ROUNDS]].map(([id, max]) => h('input', { id, type: 'number', min: 1, max, required: true, oninput: () => typed.add(id) }));
  /** The ids of those two, once they no longer follow the plan. */
  const typed = new Set();
  /** @type {Partial<Record<Format, Element>>} */
  const extents = { arena: field('Length in minutes', minutes), swiss: field('Rounds', rounds) };
  const formats = HINTS.map(([format, hint]) => ({ format, hint, label: FORMAT_NAMES[format], outlook: h('span', { class: 'outlook' }) }));
  let chosen = formats[0].format;
  const ways = createWays('Format', formats, ({ format }) => {
    chosen = format;
    onChoice();
  });
  ways.querySelectorAll('.hint').forEach((hint, index) => hint.append(' ', formats[index].outlook));

  /** @param {Omit<Plan, 'people'>} games */
  function update(games) {
    const plan = people.value && people.validity.valid ? { ...games, people: people.valueAsNumber } : null;
    const seconds = available.value && available.validity.valid ? 60 * available.valueAsNumber : Infinity;
    const fitting = plan && seconds < Infinity ? extentWithin(plan, seconds) : { lengthS: 60 * USUAL_MINUTES, rounds: suggestedRounds(plan?.people ?? 12) };
    if (!typed.has(minutes.id)) minutes.value = String(Math.min(fitting.lengthS / 60, LONGEST_MINUTES));
    if (!typed.has(rounds.id)) rounds.value = String(fitting.rounds);
    const extent = { lengthS: minutes.validity.valid ? 60 * minutes.valueAsNumber : fitting.lengthS, rounds: rounds.validity.valid ? rounds.valueAsNumber : fitting.rounds };
    for (const { format, outlook } of formats) {
      const [figures, warning] = plan ? describe(format, plan, extent, seconds) : [];
      setText(outlook, figures, warning && h('span', { class: 'error' }, ` ${warning}`));
    }
  }

  function value() {
    return { format: chosen, duration_s: chosen === 'arena' ? minutes.valueAsNumber * 60 : undefined, rounds: chosen === 'swiss' ? rounds.valueAsNumber : undefined };
  }

  const head = h('div', { class: 'row' }, field('People expected', people), field('Minutes available', available));
  return { head, ways, update, value, extent: () => extents[chosen] };
}

/**
 * Its figures, and what is wrong with them.
 * @param {Format} format
 * @param {Plan} plan
 * @param {Parameters<typeof estimate>[2]} extent
 * @param {number} availableS
 */
function describe(format, plan, extent, availableS) {
  if (plan.people > MOST_ENTRANTS[format]) return ['', `It takes ${MOST_ENTRANTS[format].toLocaleString('en')} at most.`];
  const { each, games, seconds } = estimate(format, plan, extent);
  const counts = { arena: `About ${counted(games, 'game')}, ${each} each`, knockout: `${counted(games, 'game')} or more, ${each > 2 ? `2 to ${each}` : 2} each` };
  const count = Reflect.get(counts, format) ?? `${counted(games, 'game')}, ${each} each`;
  const minutes = Math.max(1, Math.round(seconds / 60));
  return [`${count}. About ${describeMinutes(minutes)}.`, 60 * minutes > availableS ? 'Too long for your time.' : ''];
}

/** @param {number} minutes */
function describeMinutes(minutes) {
  return minutes < 120 ? `${minutes}\u00a0min` : `${(Math.round(minutes / 30) / 2).toLocaleString('en')}\u00a0hours`;
}
