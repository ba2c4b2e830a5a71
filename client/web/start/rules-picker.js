import { ORDINARY, SIDES, describeRules, extraRules, isClassicBoard } from '../game/variants.js';
import { field, h, setChildren, setText } from '../ui/dom.js';
import { setRulesInForce } from '../ui/help.js';
/** @import { Rules } from '../game/variants.js' */

/** @type {[string, Rules][]} */
const PRESETS = [
  ['Classic', ORDINARY],
  ['Large', { ...ORDINARY, columns: 9, rows: 9, start: 'swap' }],
  ['PopOut', { ...ORDINARY, pop_out: true }],
];
const STARTS = { empty: 'Empty board', swap: 'Swap rule', balanced: 'Balanced, on 7 × 6' };

/**
 * The choice of a game's rules. `preset` is one field, and `details` is empty for as long as that says Classic.
 * @param {() => void} [onChange]
 */
export function createRulesPicker(onChange) {
  const names = [...PRESETS.map(([name]) => name), 'Custom'];
  const select = h('select', { id: 'rules', onchange: choosePreset }, ...names.map((name) => h('option', {}, name)));
  const [columns, rows] = ['columns', 'rows'].map((id) => h('select', { id }, ...SIDES.map((side) => h('option', {}, String(side)))));
  const start = h('select', { id: 'opening' }, ...Object.entries(STARTS).map(([value, label]) => h('option', { value }, label)));
  const popOut = h('input', { type: 'checkbox' });
  const size = h('div', { class: 'row' }, field('Columns', columns), field('Rows', rows));
  const custom = h('div', { class: 'options', onchange: draw }, size, field('Opening', start), h('label', { class: 'check' }, popOut, 'PopOut'));
  const summary = h('p', { class: 'hint', id: 'rules-summary' });
  const details = h('div', { class: 'options' });
  select.setAttribute('aria-describedby', summary.id);
  fill(ORDINARY);

  /** Custom goes on from the rules that were chosen before. */
  function choosePreset() {
    if (!isCustom()) fill(PRESETS[select.selectedIndex][1]);
    draw();
  }

  /** @param {Rules} rules */
  function fill(rules) {
    [columns.value, rows.value, popOut.checked, start.value] = [String(rules.columns), String(rules.rows), rules.pop_out, rules.start];
  }

  function draw() {
    start.options[2].disabled = !isClassicBoard(value());
    if (start.selectedOptions[0].disabled) start.value = 'swap';
    const rules = value();
    const name = describeRules({ rules });
    setRulesInForce(rules);
    setText(summary, `${name}. `, extraRules({ rules }).join(' '));
    setChildren(details, [isCustom() && custom, name !== '' && summary]);
    onChange?.();
  }

  function isCustom() {
    return select.selectedIndex === PRESETS.length;
  }

  /** @returns {Rules} */
  function value() {
    return { columns: Number(columns.value), rows: Number(rows.value), pop_out: popOut.checked, start: /** @type {Rules['start']} */ (start.value) };
  }

  /** @param {Rules} rules */
  function choose(rules) {
    fill(rules);
    select.value = PRESETS.find(([, preset]) => describeRules({ rules: preset }) === describeRules({ rules }))?.[0] ?? 'Custom';
    draw();
  }

  return { preset: field('Rules', select), details, value, isCustom, choose };
}

/**
 * The choice of who goes first.
 * @param {string} guest What to call the other player.
 */
export function createFirstPicker(guest) {
  const labels = { host: 'You', guest, random: 'Drawn by lot' };
  const select = h('select', { id: 'first' }, ...Object.entries(labels).map(([value, label]) => h('option', { value }, label)));
  return { element: field('Who goes first', select), value: () => /** @type {import('../wire.js').First} */ (select.value) };
}
