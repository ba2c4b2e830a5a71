import { computerAddress, createPickers } from '../computer/pickers.js';
import { rulesQuery } from '../game/variants.js';
import { savedName } from '../online/memory.js';
import { createNameField } from '../online/name-field.js';
import { hearServerRules, namesAreTyped } from '../online/server-rules.js';
import { createRatedChoice } from '../rating/marks.js';
import { h, setChildren } from '../ui/dom.js';
import { createForm, createWays } from '../ui/forms.js';
import { setDaysInForce, setRulesInForce } from '../ui/help.js';
import { createClockPicker } from './clock-picker.js';
import { createFirstPicker, createRulesPicker } from './rules-picker.js';
/** @import { Request } from '../wire.js' */

/** @typedef {Extract<Request, { type: 'create' | 'quick' }>} Opening */

/**
 * The ways to play, each with its options, and Start.
 * @param {AbortSignal} signal
 * @param {(opening: Opening) => void} enter Asks the server for a room.
 */
export function createPlayForm(signal, enter) {
  const clock = createClockPicker();
  const rules = createRulesPicker(draw);
  const listed = h('input', { type: 'checkbox' });
  const first = createFirstPicker('Your friend');
  const listedField = h('label', { class: 'check' }, listed, 'List it with the public games');
  const rated = createRatedChoice();
  const pickers = createPickers();
  const ways = [
    { label: 'A friend', hint: 'Send them a link', fields: [clock.preset], start: invite },
    { label: 'Anyone', hint: 'Quick match', withStranger: true, fields: [clock.preset], start: () => enter({ type: 'quick', ...terms() }) },
    { label: 'The computer', hint: 'Easy to perfect', fields: pickers.fields, start: () => location.assign(computerAddress(pickers.value(), rules.value())) },
    { label: 'One device', hint: 'Take turns here', fields: [], start: () => location.assign(`/local${rulesQuery({ rules: rules.value() }).replace('&', '?')}`) },
  ];
  let chosen = ways[0];
  const [options, row, checks] = ['options', 'row', 'checks'].map((name) => h('div', { class: name }));
  const element = createForm('card play', () => chosen.start());
  const fieldset = createWays('Ways to play', ways, choose);
  const [nameField, start] = [createNameField(signal), h('button', { class: 'primary' }, 'Start')];
  draw();
  hearServerRules().then(draw);
  addEventListener('restriction', draw, { signal });

  /** @param {(typeof ways)[number]} way */
  function choose(way) {
    chosen = way;
    clock.suggest(Boolean(way.withStranger), way.start === invite);
    draw();
  }

  function draw() {
    const isInvite = chosen.start === invite;
    pickers.nameLevels(rules.value());
    setChildren(row, [...chosen.fields, rules.preset]);
    const isOnline = row.contains(clock.preset);
    setChildren(checks, [isInvite && listedField, rated.element]);
    setChildren(options, [row, isOnline && clock.details, rules.details, isInvite && rules.isCustom() && first.element, isOnline && checks]);
    setChildren(element, [fieldset, namesAreTyped() && nameField, options, start]);
  }

  function terms() {
    return { name: savedName(), ...clock.value(), rules: rules.value(), rated: rated.value() };
  }

  /** Friends with no clock may take days, so closing the tab must not lose their game. */
  function invite() {
    const pace = clock.value();
    const patient = !pace.clock && (!listed.checked || Boolean(pace.days));
    enter({ type: 'create', ...terms(), first: rules.isCustom() ? first.value() : undefined, public: listed.checked, patient });
  }

  function show() {
    setRulesInForce(rules.value());
    setDaysInForce(clock.value().days);
    return element;
  }

  return { element, show };
}
