import { h, setChildren, setText } from '../ui/dom.js';
import { rosterOf } from './names.js';
import { howText, scoreText } from './scores.js';
import { roundName } from './wording.js';
/** @import { EventGame, EventView } from '../wire.js' */

/** A list of an event's games. A row that stays keeps its focus when the list changes. */
export function createGameRows() {
  const [title, list, empty] = [h('h2', {}, 'Games'), h('ul'), h('p', { class: 'hint' }, 'None yet.')];
  const element = h('section', { class: 'card games', tabindex: -1 });
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  let rows = new Map();

  /**
   * @param {EventGame[]} games
   * @param {EventView} view
   */
  function show(games, view) {
    const roster = rosterOf(view);
    rows = new Map(games.map(({ room }) => [room, rows.get(room) ?? createRow()]));
    setChildren(list, games.map((game) => rows.get(game.room)?.(game, view, roster)), element);
    setChildren(element, [title, games.length ? list : empty]);
  }

  return { element, show };
}

/** Gives the function that draws the row. */
function createRow() {
  const [title, detail, action] = [h('b'), h('span', { class: 'hint' }), h('span', { class: 'action' })];
  const link = h('a');
  const element = h('li', {}, link);
  return (/** @type {EventGame} */ game, /** @type {EventView} */ view, /** @type {import('./names.js').Roster} */ roster) => {
    // A game that was forfeited before it began has nothing to open.
    const href = game.replay ?? (!game.result && `/r/${game.room}?watch`);
    if (href) link.href = href;
    else link.removeAttribute('href');
    setText(title, ...scoreText(game, roster));
    setText(detail, game.round ? `${roundName(view, game.round)} · ` : '', howText(game));
    setText(action, game.result ? 'Replay' : 'Watch');
    setChildren(link, [title, detail, Boolean(href) && action]);
    return element;
  };
}
