import { button, field, h, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { notify } from '../ui/notices.js';
import { crossTable } from './cross-table.js';
import { MOST_GAMES_UNASKED, amendmentsOf, createThrottle, fetchGames, hasAllRows } from './fetching.js';
import { createGameRows } from './game-rows.js';
import { byName, entrantName, plainText } from './names.js';
/** @import { EventGame, EventView } from '../wire.js' */

const GAMES_AT_A_TIME = 20;
const CORRECTED = 'corrected';

/**
 * Every game with its replay, a round robin's cross table, and the downloads. While the event runs they
 * wait for a click, so that a room full of phones does not fetch them after each game.
 * @param {import('./session.js').EventSession} eventSession
 * @param {import('./fetching.js').Whole} whole
 * @param {() => void} redraw
 */
export function createResults({ signal, code }, whole, redraw) {
  const list = createGameRows();
  const whose = h('select', { id: 'whose', onchange: () => showGames(GAMES_AT_A_TIME) });
  const more = button('Show more games', () => showGames(most + 5 * GAMES_AT_A_TIME), 'quiet');
  const filter = field('Games of', whose);
  const gamesCard = h('div', { class: 'card event-games', onclick: keepHere });
  const frame = h('div', { class: 'sideways', tabindex: 0, role: 'group', 'aria-label': 'The cross table, which may scroll sideways' });
  const crossCard = h('section', { class: 'card' }, h('h2', {}, 'Cross table'), frame, h('p', { class: 'hint' }, 'The points that each row took from each column, game by game. A star marks a correction.'));
  const open = button('Show the games', unfold);
  const problem = errorLine();
  const download = (/** @type {string} */ name, /** @type {string} */ text) => h('a', { class: 'button', href: `/api/events/${code}/${name}.csv`, download: true }, text);
  const downloads = h('div', { class: 'row even' }, download('standings', 'Standings (CSV)'), download('games', 'Games (CSV)'));
  const element = h('div', { class: 'stack' });
  const throttled = createThrottle(signal, redraw);
  /** The games, and what the view said when they were fetched. @type {{ games: EventGame[], at: string, amendments: string } | undefined} */
  let loaded;
  /** What is drawn: those games, and the names in them. @type {{ games: EventGame[], view: EventView } | undefined} */
  let drawn;
  let isAsked = false;
  let most = GAMES_AT_A_TIME;
  let hasGamesToCome = false;

  /**
   * @param {EventView} view
   * @param {boolean} hasDownloads
   */
  function show(view, hasDownloads) {
    hasGamesToCome = Boolean(view.you) && view.status !== 'over' && view.you?.waiting !== 'end';
    const isSmall = view.games <= MOST_GAMES_UNASKED;
    const progress = JSON.stringify([view.status, view.games, view.playing, view.entrants, amendmentsOf(view)]);
    const isWanted = isSmall ? isAsked || view.status === 'over' : isAsked && (!loaded || view.status === 'over' || loaded.amendments !== amendmentsOf(view));
    if (isWanted && view.games && progress !== loaded?.at) throttled(() => refresh(progress, amendmentsOf(view)));
    const all = loaded && whole(view);
    if (loaded && all && hasAllRows(all) && (loaded.games !== drawn?.games || namesIn(all) !== namesIn(drawn.view))) draw(loaded.games, all);
    setText(open, isWanted ? 'Loading the games…' : view.format === 'round_robin' ? 'Show the cross table and games' : 'Show the games');
    const cards = drawn ? [view.format === 'round_robin' && crossCard, gamesCard] : [open];
    setChildren(element, [hasDownloads && downloads, Boolean(problem.textContent) && problem, ...cards], list.element);
    return view.games > 0 && element;
  }

  /**
   * An entrant who left this page would not be taken to their next game.
   * @param {MouseEvent} click
   */
  function keepHere(click) {
    if (!hasGamesToCome || !(click.target instanceof Element && click.target.closest('a'))) return;
    click.preventDefault();
    notify('You can open games after your last one. Until then, stay here for the next.');
  }

  function unfold() {
    isAsked = true;
    redraw();
  }

  /**
   * @param {string} at
   * @param {string} amendments
   */
  async function refresh(at, amendments) {
    const answer = await fetchGames(code);
    setText(problem, !answer.ok && `${answer.message} Trying again…`);
    if (answer.ok) loaded = { games: answer.body, at, amendments };
  }

  /**
   * @param {EventGame[]} games
   * @param {EventView} view
   */
  function draw(games, view) {
    drawn = { games, view };
    if (view.format === 'round_robin') frame.replaceChildren(crossTable(view.standings, games));
    const option = (/** @type {string} */ value, /** @type {string} */ text) => h('option', { value, selected: value === whose.value }, text);
    const entrants = byName(view.standings).map((row) => option(String(row.entrant), plainText(entrantName(row))));
    // A list that is replaced would close under the reader's finger.
    setText(whose, option('', 'Everyone'), Boolean(view.corrections) && option(CORRECTED, 'Those with a corrected result'), ...entrants);
    showGames(most);
  }

  /** @param {number} count */
  function showGames(count) {
    if (!drawn) return;
    most = count;
    const { value } = whose;
    const games = drawn.games.filter((game) => !value || (value === CORRECTED ? game.corrected : game.entrants.includes(Number(value)))).reverse();
    list.show(games.slice(0, most), drawn.view);
    setChildren(gamesCard, [filter, list.element, games.length > most && more], list.element);
  }

  return { show };
}

/** @param {EventView} view */
function namesIn({ standings }) {
  return standings.map((row) => `${row.entrant} ${row.name} ${row.erased}`).sort().join('\n');
}
