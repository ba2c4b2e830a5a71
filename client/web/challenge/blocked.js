import { opponentIn } from '../player/opponents.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { unblock } from './answers.js';

/** The card on `/me` with the players who are blocked. */
export function createBlockedList() {
  const list = h('ul', { class: 'managed', 'aria-label': 'Blocked players', tabindex: -1 });
  const hint = h('p', { class: 'hint' }, 'Their challenges and their chat do not reach you, and you do not meet them in quick match or public games. They are not told.');
  const element = h('section', { class: 'card' }, h('h2', {}, 'Blocked'), hint, list);
  /** @type {Map<string, { row: Element, name: Element }>} */
  let rows = new Map();

  /** @param {import('../wire.js').Overview} overview */
  function show(overview) {
    const { blocked = [] } = overview;
    rows = new Map(blocked.map((player) => [player, rows.get(player) ?? createRow(player)]));
    for (const [player, { name }] of rows) setText(name, ...opponentIn(overview, player, 'Someone from a room'));
    setChildren(list, [...rows.values()].map(({ row }) => row), list);
    return blocked.length > 0 && element;
  }

  return { show };
}

/** @param {string} player */
function createRow(player) {
  const name = h('b', { id: `blocked-${player}` });
  const undo = button('Unblock', () => unblock(player));
  undo.setAttribute('aria-describedby', name.id);
  undo.dataset.meaning = player;
  return { row: h('li', {}, name, undo), name };
}
