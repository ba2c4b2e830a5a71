import { computerAddress, createPickers } from '../computer/pickers.js';
import { savedName } from '../online/memory.js';
import { createNameField } from '../online/name-field.js';
import { checkNameRule, namesAreTyped } from '../online/server-rules.js';
import { h, setChildren } from '../ui/dom.js';
import { createClockPicker } from './clock-picker.js';
/** @import { Request } from '../wire.js' */

/** @typedef {Extract<Request, { type: 'create' | 'quick' }>} Opening */

/**
 * The ways to play, each with its options, and Start.
 * @param {(opening: Opening) => void} enter Asks the server for a room.
 */
export function createPlayForm(enter) {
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

  const radios = ways.map((way, index) => {
    const onchange = () => choose(way);
    const attributes = { type: 'radio', name: 'way', id: `way-${index}`, checked: way === chosen, onchange };
    return h(
      'div',
      { class: 'way' },
      h('input', { ...attributes, 'aria-describedby': `hint-${index}` }),
      h('label', { for: attributes.id }, way.label),
      h('span', { class: 'hint', id: `hint-${index}` }, way.hint),
    );
  });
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

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    chosen.start();
  }

  const form = h('form', { class: 'card play', onsubmit });
  const fieldset = h('fieldset', {}, h('legend', { class: 'unseen' }, 'Ways to play'), ...radios);
  const [nameField, start] = [createNameField(), h('button', { class: 'primary' }, 'Start')];
  const draw = () => setChildren(form, [fieldset, namesAreTyped() && nameField, options, start]);
  draw();
  checkNameRule(draw);
  return form;
}
