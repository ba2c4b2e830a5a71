import { isPop, popIn, upTo } from '../board/discs.js';
import { moveTitle, movesToWin, signed } from '../engine/outlook.js';
import { h, setText } from '../ui/dom.js';
/** @import { Value } from '../engine/questions.js' */

/**
 * Over each column, what a disc there leads to with best play. Under it, the same for its pop.
 * @param {import('../game/variants.js').Rules} rules
 */
export function createColumnLabels({ columns, pop_out: popOut }) {
  const rows = [{ name: 'column', moves: upTo(columns).map(String) }, ...(popOut ? [{ name: 'pop', moves: upTo(columns).map(popIn) }] : [])];
  const labels = new Map(rows.flatMap(({ moves }) => moves.map((move) => [move, h('li')])));
  const lists = rows.map(({ name, moves }) => h('ul', { class: `outcomes of-${name}s`, 'aria-label': `What each ${name} leads to` }, ...moves.map((move) => labels.get(move))));

  /** @param {Map<string, Value | undefined>} options Each legal move, with its value once that is known. */
  function show(options) {
    // No move is called the best while another may be better.
    const tie = [...options.keys()].every(isPop) ? 0 : -Infinity;
    const best = Math.max(tie, ...[...options.values()].map((value) => (value && !value.isEstimate ? value.score : NaN)));
    for (const [move, label] of labels) {
      const value = options.get(move);
      const [kind, ...words] = options.has(move) ? describe(value) : ['full', unseen(isPop(move) ? 'not possible' : 'full')];
      label.className = value?.score === best ? `${kind} best` : kind;
      setText(label, unseen(`${moveTitle(move)}: `), ...words, value?.score === best && unseen(', best'));
    }
    return lists;
  }

  return { show };
}

/**
 * @param {Value | undefined} value
 * @returns {[string, ...(string | Element)[]]} A class, then the content.
 */
function describe(value) {
  if (!value) return ['unknown', unseen('not known yet')];
  if (value.isEstimate) return ['estimate', h('span', {}, 'About '), h('b', {}, signed(value)), unseen(', an estimate')];
  if (value.score === 0) return ['draws', h('span', {}, 'Draws')];
  const distance = movesToWin(value) ? h('b', {}, h('span', {}, 'in '), String(movesToWin(value))) : h('b', {}, h('span', {}, 'now'));
  return value.score > 0 ? ['wins', h('span', {}, 'Wins '), distance] : ['loses', h('span', {}, 'Loses '), distance];
}

/** @param {string} text */
function unseen(text) {
  return h('span', { class: 'unseen' }, text);
}
