// Positions in links, as people pass them on: from other solvers, from test sets, or out of a sentence.
import { h, mount } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';
import { rules } from './rules.js';

/** @typedef {{ problem: string, fromZero?: string }} Refusal `fromZero` is the game if its columns count from 0. */

const POSITION_NAMES = ['moves', 'pos', 'position'];
/** Other programs' names for a position, in forms that are not ours. */
const UNREAD_NAMES = ['board', 'fen', 'game', 'grid', 'move'];
/** Parameters that hold digits and are no position. */
const OTHER_NAMES = ['ply', 'try', 'at', 'puzzle', 'seat', 'level'];
const BEST_SCORE = 21;

/** The address's parameters, whatever a mail program or a sentence around the link did to them. */
export function linkParameters() {
  const search = location.search.replace(/&amp;/gi, '&');
  const entries = [search, location.hash.slice(1)].flatMap((part) => [...new URLSearchParams(part)]);
  return new URLSearchParams(entries.map(([name, value]) => [name.toLowerCase(), value.replace(/[.,;:!?)\]>"'/]+$/, '')]));
}

/**
 * The position in the page's address. Where it could be read in two ways, a notice says how it was.
 * @returns {{ moves: string } | Refusal} No moves if there is none.
 */
export function linkedPosition() {
  const parameters = [...linkParameters()].filter(([name]) => !OTHER_NAMES.includes(name));
  const named = parameters.filter(([name]) => POSITION_NAMES.includes(name)).map(([, value]) => value);
  const bare = parameters.filter(([name, value]) => !value && /^\d/.test(name)).map(([name]) => name);
  const texts = [...new Set([...named, ...bare])];
  if (texts.length > 1) return { problem: `there are ${texts.length} positions, and a page shows one` };
  const unread = parameters.find(([name, value]) => (UNREAD_NAMES.includes(name) ? value : /^[0-7]{3,42}$/.test(value)));
  if (unread && !texts.length) return { problem: `"${unread[0]}" is not read. Give the columns played, as in ?moves=4453` };

  const { moves, reading } = readMoves(texts[0] ?? '');
  const problem = rules.problem(moves);
  if (!problem) {
    if (reading) notify(reading);
    return { moves };
  }
  const fromZero = moves.replace(/\d/g, (digit) => String(Number(digit) + 1));
  return moves.includes('0') && !rules.problem(fromZero) ? { problem: `${problem}. It may count columns from 0`, fromZero } : { problem };
}

/**
 * Makes the refusal the page's content.
 * @param {Refusal} refusal
 * @param {string} afresh The words of the link to this page with no position.
 */
export function showRefusal({ problem, fromZero }, afresh) {
  const link = (/** @type {string} */ text, search = '') => h('a', { class: 'button', href: location.pathname + search }, text);
  const links = h('div', { class: 'row' }, fromZero && link('Count columns from 0', `?moves=${fromZero}`), link(afresh));
  showNavigation();
  mount(h('div', { class: 'message' }, h('h1', {}, 'Not a game'), h('p', { role: 'status' }, `In this link, ${problem}.`), links));
}

/**
 * @param {string} text Digits or the letters a to g, perhaps with separators, or with a score after them.
 * @returns {{ moves: string, reading?: string }}
 */
function readMoves(text) {
  const fields = text.replace(/^\s*[[("']/, '').split(/[\s,;]+/).filter(Boolean);
  const [first, last] = fields;
  if (fields.length === 2 && (first.length > 1 || !/^[1-7]/.test(last))) {
    const isScore = /^[-+]?\d{1,2}$/.test(last) && Math.abs(Number(last)) <= BEST_SCORE;
    if (isScore) return { moves: first, reading: `The ${last} after the moves was read as their score.` };
    return { moves: first + last, reading: `The ${last} after the space was read as more moves.` };
  }
  const moves = fields.join('');
  if (/^[1-7](-[1-7]){2,}$/.test(moves)) return { moves: moves.replaceAll('-', '') };
  if (/^[a-g]+$/i.test(moves)) return { moves: [...moves].map((letter) => parseInt(letter, 17) - 9).join('') };
  return { moves };
}
