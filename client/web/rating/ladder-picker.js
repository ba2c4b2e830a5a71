import { ORDINARY, SIDES, readRules } from '../game/variants.js';
import { field, h } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { ladderName } from './careers.js';
/** @import { Ladder } from './careers.js' */

/** The boards that the start page offers come first. */
const BOARDS = new Set(['7x6', '9x9', ...SIDES.flatMap((columns) => SIDES.map((rows) => `${columns}x${rows}`))]);

/**
 * The choice of a leaderboard. It begins with the one that the address names.
 * @param {() => void} onchange
 */
export function createLadderPicker(onchange) {
  const query = new URLSearchParams(location.search);
  const linked = readRules(query);
  if ('problem' in linked) notify(`In this link, ${linked.problem}. Choose a board here.`);
  const { columns, rows, pop_out: isPopOut } = 'rules' in linked ? linked.rules : ORDINARY;
  const options = [...BOARDS].map((board) => h('option', { value: board, selected: board === `${columns}x${rows}` }, ladderName({ board })));
  const board = h('select', { id: 'board' }, ...options);
  const popOut = h('input', { type: 'checkbox', checked: isPopOut });
  const bots = h('input', { type: 'checkbox', checked: !/^(0|false)$/i.test(query.get('bots') ?? '0') });
  const element = h('div', { class: 'row ladder', onchange }, field('Board', board), h('label', { class: 'check' }, popOut, 'PopOut'), h('label', { class: 'check' }, bots, 'Bots'));
  /** @type {() => Ladder} */
  const value = () => ({ board: board.value, pop_out: popOut.checked, bot: bots.checked });
  return { element, value };
}
