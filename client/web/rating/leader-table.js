import { shownName } from '../game/names.js';
import { h, isolated } from '../ui/dom.js';
/** @import { Leader } from '../wire.js' */

/**
 * @param {string} caption
 * @param {Leader[]} leaders
 * @param {(leader: Leader) => boolean} isReader
 */
export function leaderTable(caption, leaders, isReader) {
  const heads = ['Rank', 'Name', 'Rating', 'Games'].map((text) => h('th', { scope: 'col' }, text));
  const rows = leaders.map((leader) => {
    const name = h('th', { scope: 'row' }, isolated(shownName(leader.name)), isReader(leader) && h('span', { class: 'unseen' }, ' (you)'));
    return h('tr', { class: isReader(leader) && 'own' }, h('td', {}, String(leader.rank)), name, h('td', {}, String(leader.rating)), h('td', {}, leader.games.toLocaleString('en')));
  });
  return h('table', {}, h('caption', { class: 'unseen' }, caption), h('thead', {}, h('tr', {}, ...heads)), h('tbody', {}, ...rows));
}
