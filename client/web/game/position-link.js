// Positions in links, as people pass them on: from other solvers, from test sets, or out of a sentence.
import { h, mount } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';
import { problemOf } from './rules.js';
import { readRules, rulesQuery } from './variants.js';
/** @import { Rules } from './variants.js' */

/** @typedef {{ problem: string, rules?: Rules, fromZero?: string }} Refusal `fromZero` is the game if its columns count from 0. */

const POSITION_NAMES = ['moves', 'pos', 'position'];
/** Other programs' names for a position, in forms that are not ours. */
const UNREAD_NAMES = ['fen', 'game', 'grid', 'move'];
/** Parameters that hold digits and are no position. */
const OTHER_NAMES = ['ply', 'try', 'at', 'puzzle', 'seat', 'level', 'opening'];
const BEST_SCORE = 21;

/** The address's parameters, whatever a mail program or a sentence around the link did to them. */
export function linkParameters() {
  const search = location.search.replace(/&amp;/gi, '&');
  const entries = [search, location.hash.slice(1)].flatMap((part) => [...new URLSearchParams(part)]);
  const trimmed = (/** @type {string} */ text) => text.replace(/[.,;:!?)\]>"'/]+$/, '');
  return new URLSearchParams(entries.map(([name, value]) => [trimmed(name).toLowerCase(), trimmed(value)]));
}

/**
 * The rules and the position in the page's address. Where it could be read in two ways, a notice says how it was.
 * @returns {{ rules: Rules, moves: string, opening: number } | Refusal} No moves if there is none.
 */
export function linkedPosition() {
  const query = linkParameters();
  const linked = readRules(query);
  if ('problem' in linked) return linked;
  const { rules } = linked;
  const parameters = [...query].filter(([name]) => !OTHER_NAMES.includes(name));
  const named = parameters.filter(([name]) => POSITION_NAMES.includes(name)).map(([, value]) => value);
  const bare = parameters.filter(([name, value]) => !value && /^\d/.test(name)).map(([name]) => name);
  const texts = [...new Set([...named, ...bare])];
  if (texts.length > 1) return { rules, problem: `there are ${texts.length} positions, and a page shows one` };
  const unread = parameters.find(([name, value]) => (UNREAD_NAMES.includes(name) ? value : /^\d{3,81}$/.test(value)));
  if (unread && !texts.length) return { rules, problem: `"${unread[0]}" is not read. Give the columns played, as in ?moves=4453` };

  const { moves, reading } = readMoves(texts[0] ?? '', rules);
  const problem = problemOf(rules, moves);
  if (!problem) {
    const opening = query.get('opening') ?? '0';
    if (!/^\d+$/.test(opening) || Number(opening) > moves.length) return { rules, problem: `opening is not a number from 0 to ${moves.length}` };
    if (reading) notify(reading);
    return { rules, moves, opening: Number(opening) };
  }
  const fromZero = moves.replace(/\d/g, (digit) => String(Number(digit) + 1));
  return /^[0-8]*0[0-8]*$/.test(moves) && !problemOf(rules, fromZero) ? { rules, problem: `${problem}. It may count columns from 0`, fromZero } : { rules, problem };
}

/**
 * Makes the refusal the page's content.
 * @param {Refusal} refusal
 * @param {string} afresh The words of the link to this page with no position.
 */
export function showRefusal({ problem, rules, fromZero }, afresh) {
  const link = (/** @type {string} */ text, query = '') => h('a', { class: 'button', href: location.pathname + (query + rulesQuery({ rules })).replace('&', '?') }, text);
  const links = h('div', { class: 'row' }, fromZero && link('Count columns from 0', `&moves=${fromZero}`), link(afresh));
  showNavigation();
  mount(h('div', { class: 'message' }, h('h1', {}, 'Not a game'), h('p', { role: 'status' }, `In this link, ${problem}.`), links));
}

/**
 * @param {string} text Digits or letters, perhaps with separators, or with a score after them.
 * @param {Rules} rules In PopOut a letter is a pop. Elsewhere, letters alone are columns.
 * @returns {{ moves: string, reading?: string }}
 */
function readMoves(text, rules) {
  const fields = text.replace(/^\s*[[("']/, '').split(/[\s,;]+/).filter(Boolean);
  const [first, last] = fields;
  if (fields.length === 2 && (first.length > 1 || !/^[1-9a-i]/.test(last))) {
    const isScore = /^[-+]?\d{1,2}$/.test(last) && Math.abs(Number(last)) <= BEST_SCORE;
    if (isScore) return { moves: first, reading: `The ${last} after the moves was read as their score.` };
    return { moves: first + last, reading: `The ${last} after the space was read as more moves.` };
  }
  const moves = fields.join('');
  if (/^[1-9a-i](-[1-9a-i]){2,}$/.test(moves)) return { moves: moves.replaceAll('-', '') };
  if (!rules.pop_out && /^[a-i]+$/i.test(moves)) return { moves: [...moves].map((letter) => parseInt(letter, 36) - 9).join('') };
  return { moves };
}
