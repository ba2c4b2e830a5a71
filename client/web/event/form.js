import { isBlank } from '../game/names.js';
import { describeClock } from '../online/clocks.js';
import { noteKeyInUse } from '../online/memory.js';
import { playerKey } from '../player/key.js';
import { createRatedChoice } from '../rating/marks.js';
import { createRulesPicker } from '../start/rules-picker.js';
import { ask } from '../ui/api.js';
import { field, h, setChildren } from '../ui/dom.js';
import { createSlowForm, createWays, limitLength } from '../ui/forms.js';

const LONGEST_TITLE = 60;
const CLOCKS = [[30, 1], [60, 0], [60, 2], [120, 2], [180, 2], [300, 5], [600, 10]].map(([initial_s, increment_s]) => ({ initial_s, increment_s }));
const USUAL_CLOCK = 2;
const FORMATS = [
  { format: 'arena', label: 'Arena', hint: 'As many games as the time allows. Best for a class or a crowd.' },
  { format: 'round_robin', label: 'Round robin', hint: 'Everyone plays everyone twice. Best for up to 8, and takes 32.' },
];

/**
 * The form that makes an event. Every field starts with a good answer.
 * @param {(event: string, token: string, name: string) => void} made
 */
export function createEventForm(made) {
  const name = h('input', { id: 'event-name', dir: 'auto' });
  const clock = h('select', { id: 'clock' }, ...CLOCKS.map((each, index) => h('option', { selected: index === USUAL_CLOCK }, describeClock(each))));
  const minutes = h('input', { id: 'length', type: 'number', value: 20, min: 1, max: 1440, required: true });
  const rest = h('input', { id: 'rest', type: 'number', value: 5, min: 0, max: 60, required: true });
  const [chat, generated] = [h('input', { type: 'checkbox' }), h('input', { type: 'checkbox' })];
  const [clockField, lengthField, restField] = [field('Clock', clock), field('Length in minutes', minutes), field('Rest in seconds', rest)];
  const rules = createRulesPicker();
  const rated = createRatedChoice();
  const times = h('div', { class: 'row' });
  const create = h('button', { class: 'primary' }, 'Create the event');
  let chosen = FORMATS[0];
  limitLength(name, LONGEST_TITLE);
  choose(chosen);

  /** @param {(typeof FORMATS)[number]} format */
  function choose(format) {
    chosen = format;
    name.placeholder = `Connect Four ${chosen.label.toLowerCase()}`;
    setChildren(times, [clockField, chosen.format === 'arena' && lengthField, restField]);
  }

  async function make() {
    const json = {
      name: isBlank(name.value) ? name.placeholder : name.value.trim(),
      format: chosen.format,
      clock: CLOCKS[clock.selectedIndex],
      rules: rules.value(),
      rated: rated.value(),
      duration_s: chosen.format === 'arena' ? minutes.valueAsNumber * 60 : undefined,
      rest_s: rest.valueAsNumber,
      chat: chat.checked,
      names: generated.checked ? 'generated' : 'typed',
    };
    // If the answer is lost, the key still finds the event.
    noteKeyInUse();
    /** @type {import('../ui/api.js').Answer<{ event: string, token: string }>} */
    const answer = await ask('/api/events', { method: 'POST', key: playerKey(), json });
    if (!answer.ok) return answer.message;
    made(answer.body.event, answer.body.token, json.name);
    return null;
  }

  return createSlowForm(
    'card play',
    make,
    create,
    field('Event name', name),
    createWays('Format', FORMATS, choose),
    times,
    h('p', { class: 'hint' }, 'The clock is for each player in each game. The rest is the break after a game.'),
    rules.preset,
    rules.details,
    rated.element,
    h('label', { class: 'check' }, generated, 'Give everyone a generated name'),
    h('label', { class: 'check' }, chat, 'Let players chat'),
    create,
  );
}
