import { h, setChildren, setText } from '../ui/dom.js';
import { smallBoard } from './small-board.js';
/** @import { Child } from '../ui/dom.js' */

/**
 * `choose`, if given, acts in place of the link, and `followed` beside it. `due` marks a game that waits for the reader, and `game` is drawn beside it.
 * @typedef {{ href: string, title: Child[], detail: string, action: string, game?: import('../game/variants.js').Game, due?: boolean, choose?: () => void, followed?: () => void }} Entry
 */

/**
 * A titled list of links to games. A row that stays keeps its focus when the list changes.
 * @param {string} heading
 */
export function createGameList(heading) {
  const title = h('h2', {}, heading);
  const list = h('ul');
  const empty = h('p', { class: 'hint' });
  const element = h('section', { class: 'card games', tabindex: -1 });
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  let rows = new Map();

  /**
   * @param {Entry[]} entries
   * @param {string} [whenEmpty]
   */
  function show(entries, whenEmpty = '') {
    rows = new Map(entries.map(({ href }) => [href, rows.get(href) ?? createRow(href)]));
    setChildren(list, entries.map((entry) => rows.get(entry.href)?.(entry)), element);
    setText(empty, whenEmpty);
    setChildren(element, [title, entries.length ? list : empty]);
  }

  return { element, show };
}

/**
 * Gives the function that draws the row.
 * @param {string} href
 */
function createRow(href) {
  const [title, detail, action] = [h('b'), h('span', { class: 'hint' }), h('span', { class: 'action' })];
  const link = h('a', { href }, title, detail, action);
  const element = h('li', {}, link);
  /** @type {string | undefined} */
  let drawn;
  return (/** @type {Entry} */ entry) => {
    link.onclick = (event) => {
      if (entry.choose) event.preventDefault();
      (entry.choose ?? entry.followed)?.();
    };
    if (entry.game && entry.game.moves !== drawn) setChildren(link, [smallBoard(entry.game), title, detail, action]);
    drawn = entry.game?.moves;
    element.classList.toggle('due', Boolean(entry.due));
    setText(title, ...entry.title);
    setText(detail, entry.detail);
    setText(action, entry.action);
    return element;
  };
}
