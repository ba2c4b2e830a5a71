import { computerAddress, createPickers } from '../computer/pickers.js';
import { savedName } from '../online/memory.js';
import { createNameField } from '../online/name-field.js';
import { hearServerRules, namesAreTyped } from '../online/server-rules.js';
import { h, setChildren } from '../ui/dom.js';
import { createForm, createWays } from '../ui/forms.js';
import { createClockPicker } from './clock-picker.js';
/** @import { Request } from '../wire.js' */

/** @typedef {Extract<Request, { type: 'create' | 'quick' }>} Opening */

/**
 * The ways to play, each with its options, and Start.
 * @param {AbortSignal} signal
 * @param {(opening: Opening) => void} enter Asks the server for a room.
 */
export function createPlayForm(signal, enter) {
  const clock = createClockPicker();
  const listed = h('input', { type: 'checkbox' });
  const pickers = createPickers();
  const ways = [
    {
      label: 'A friend',
      hint: 'Send them a link',
      options: [clock.element, h('label', { class: 'check' }, listed, 'List it with the public games')],
      start: invite,
    },
    {
      label: 'Anyone',
      hint: 'Quick match',
      withStranger: true,
      options: [clock.element],
      start: () => enter({ type: 'quick', name: savedName(), clock: clock.value() }),
    },
    {
      label: 'The computer',
      hint: 'Easy to perfect',
      options: [pickers.element],
      start: () => location.assign(computerAddress(pickers.value())),
    },
    { label: 'One device', hint: 'Take turns here', options: [], start: () => location.assign('/local') },
  ];
  let chosen = ways[0];
  const options = h('div', { class: 'options' }, ...chosen.options);

  /** @param {(typeof ways)[number]} way */
  function choose(way) {
    chosen = way;
    clock.suggest(Boolean(way.withStranger));
    setChildren(options, way.options);
  }

  /** Friends with no clock may take days, so closing the tab must not lose their game. */
  function invite() {
    const patient = !listed.checked && !clock.value();
    enter({ type: 'create', name: savedName(), clock: clock.value(), public: listed.checked, patient });
  }

  const form = createForm('card play', () => chosen.start());
  const fieldset = createWays('Ways to play', ways, choose);
  const [nameField, start] = [createNameField(signal), h('button', { class: 'primary' }, 'Start')];
  const draw = () => setChildren(form, [fieldset, namesAreTyped() && nameField, options, start]);
  draw();
  hearServerRules().then(draw);
  return form;
}
