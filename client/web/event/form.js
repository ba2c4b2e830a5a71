import { isBlank } from '../game/names.js';
import { isClassicBoard } from '../game/variants.js';
import { describeClock } from '../online/clocks.js';
import { noteKeyInUse } from '../online/memory.js';
import { playerKey } from '../player/key.js';
import { createRatedChoice } from '../rating/marks.js';
import { createRulesPicker } from '../start/rules-picker.js';
import { ask } from '../ui/api.js';
import { button, field, h, setChildren } from '../ui/dom.js';
import { createSlowForm } from '../ui/forms.js';
import { createFormatPicker } from './format-picker.js';
import { createStartField, createTitleField, openMade } from './making.js';
import { FORMAT_NAMES } from './wording.js';

const CLOCKS = [[30, 1], [60, 0], [60, 2], [120, 2], [180, 2], [300, 5], [600, 10]].map(([initial_s, increment_s]) => ({ initial_s, increment_s }));
const USUAL_CLOCK = 2;

/** The form that makes an event, and goes to it. Every field starts with a good answer. */
export function createEventForm() {
  const title = createTitleField('');
  const formats = createFormatPicker(draw);
  const clock = h('select', { id: 'clock' }, ...CLOCKS.map((each, index) => h('option', { selected: index === USUAL_CLOCK }, describeClock(each))));
  const rest = h('input', { id: 'rest', type: 'number', value: 5, min: 0, max: 60, required: true });
  const [chat, generated] = [h('input', { type: 'checkbox' }), h('input', { type: 'checkbox' })];
  const [clockField, restField] = [field('Clock', clock), field('Rest in seconds', rest)];
  const rules = createRulesPicker(draw);
  const balance = Object.assign(button('Use balanced openings', chooseBalanced), { type: 'button' });
  const botsHint = h('p', { class: 'hint' }, 'For bots? From an empty board, two of them may play the same game every time.');
  const forBots = h('div', { class: 'options for-bots' });
  const rated = createRatedChoice();
  const start = createStartField();
  const times = h('div', { class: 'row' });
  const create = h('button', { class: 'primary' }, 'Create the event');

  function draw() {
    const chosen = rules.value();
    title.input.placeholder = `Connect Four ${FORMAT_NAMES[formats.value().format].replace(/^[^S]/, (letter) => letter.toLowerCase())}`;
    formats.update({ clock: CLOCKS[clock.selectedIndex], cells: chosen.columns * chosen.rows, restS: rest.validity.valid ? rest.valueAsNumber : 0 });
    setChildren(times, [clockField, formats.extent(), restField]);
    setChildren(forBots, isClassicBoard(chosen) && chosen.start !== 'balanced' ? [botsHint, balance] : []);
  }

  function chooseBalanced() {
    rules.choose({ ...rules.value(), start: 'balanced' });
    rules.preset.querySelector('select')?.focus();
  }

  async function make() {
    const problem = start.problem();
    if (problem) return problem;
    const json = {
      name: isBlank(title.input.value) ? title.input.placeholder : title.input.value.trim(),
      ...formats.value(),
      clock: CLOCKS[clock.selectedIndex],
      rules: rules.value(),
      rated: rated.value(),
      rest_s: rest.valueAsNumber,
      starts_at: start.value(),
      chat: chat.checked,
      names: generated.checked ? 'generated' : 'typed',
    };
    // If the answer is lost, the key still finds the event.
    noteKeyInUse();
    return openMade(await ask('/api/events', { method: 'POST', key: playerKey(), json }), json.name);
  }

  const form = createSlowForm(
    'card play',
    make,
    create,
    title.element,
    formats.head,
    formats.ways,
    times,
    h('p', { class: 'hint' }, 'The clock is for each player in each game. The rest is the break after a game.'),
    rules.preset,
    rules.details,
    forBots,
    start.element,
    rated.element,
    h('label', { class: 'check' }, generated, 'Give everyone a generated name'),
    h('label', { class: 'check' }, chat, 'Let players chat'),
    create,
  );
  form.addEventListener('input', draw);
  draw();
  return form;
}
