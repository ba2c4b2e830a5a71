// The results that the organiser has changed, which everyone is shown without asking.
import { counted } from '../game/wording.js';
import { askAside } from '../ui/background.js';
import { h, setChildren, setText } from '../ui/dom.js';
import { MOST_GAMES_UNASKED, amendmentsOf, createThrottle, fetchGames, hasAllRows } from './fetching.js';
import { rosterOf } from './names.js';
import { playedPoints, scoreText } from './scores.js';
import { roundName } from './wording.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { EventGame, EventView } from '../wire.js' */
/** @import { EventSession } from './session.js' */

/**
 * @param {EventSession} eventSession
 * @param {() => void} redraw
 */
export function createCorrections(eventSession, redraw) {
  const lines = followCorrections(eventSession, redraw);
  const [title, list] = [h('h2'), h('ul')];
  const pointer = h('p', { class: 'hint' }, 'They are marked in the standings and in the list of games.');
  const element = h('section', { class: 'card corrections' });

  /** @param {EventView} view */
  function show(view) {
    const items = lines(view).map((line) => h('li', {}, ...line));
    setText(title, `The organiser has corrected ${counted(view.corrections ?? 0, 'result')}`);
    setText(list, ...items);
    setChildren(element, [title, items.length ? list : pointer]);
    return Boolean(view.corrections) && element;
  }

  return { show };
}

/**
 * @param {EventSession} eventSession
 * @param {() => void} redraw
 * @returns {(view: EventView) => Child[][]} A sentence for each, once they have come. An event with very many games gets none.
 */
export function followCorrections({ signal, code }, redraw) {
  const throttled = createThrottle(signal, redraw);
  /** @type {{ games: EventGame[], named: EventView, at: unknown } | undefined} */
  let fetched;

  /**
   * @param {EventView} view
   * @param {unknown} at
   */
  async function refresh(view, at) {
    const games = await fetchGames(code);
    /** @type {import('../ui/api.js').Answer<EventView>} */
    const named = hasAllRows(view) ? { ok: true, body: view } : await askAside(signal, `/api/events/${code}`);
    if (games.ok && named.ok) fetched = { games: games.body.filter((game) => game.corrected), named: named.body, at };
  }

  return (view) => {
    if (!view.corrections || view.games > MOST_GAMES_UNASKED) return [];
    // Once it is over, each new view is a change of a result or a name.
    const at = view.status === 'over' ? view : `${view.round} ${amendmentsOf(view)}`;
    if (at !== fetched?.at) throttled(() => refresh(view, at));
    const roster = rosterOf(hasAllRows(view) ? view : (fetched?.named ?? view));
    return (fetched?.games ?? []).map((game) => [game.round ? `${roundName(view, game.round)}: ` : '', ...scoreText(game, roster), `, in place of ${playedPoints(game).join('–')}.`]);
  };
}
