import { counted } from '../game/wording.js';
import { createGameList } from '../online/game-list.js';
import { ask } from '../ui/api.js';
import { button, field, h, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { notify } from '../ui/notices.js';
import { crossTable, isVoid, pointsOf } from './cross-table.js';
import { createThrottle } from './fetching.js';
import { entrantName } from './wording.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { Answer } from '../ui/api.js' */
/** @import { EventGame, EventGames, EventRow, EventView } from '../wire.js' */

const GAMES_AT_A_TIME = 20;
/** A longer list is fetched only when the reader asks for it. A round robin's is never longer. */
const MOST_UNASKED = 1000;
/** @type {Record<string, string | undefined>} */
const HOW_ENDED = { resign: 'resigned', time: 'on time', abandoned: 'forfeited', repetition: 'by repetition' };

/**
 * Every game with its replay, a round robin's cross table, and the downloads. While the event runs they
 * wait for a click, so that a room full of phones does not fetch them after each game.
 * @param {import('./attendance.js').Attendance} attendance
 * @param {(view: EventView) => EventRow[] | undefined} everyone
 * @param {() => void} redraw
 */
export function createResults({ signal, code }, everyone, redraw) {
  const list = createGameList('Games');
  const whose = h('select', { id: 'whose', onchange: () => showGames(GAMES_AT_A_TIME) });
  const more = button('Show more games', () => showGames(most + 5 * GAMES_AT_A_TIME), 'quiet');
  const filter = field('Games of', whose);
  const gamesCard = h('div', { class: 'card event-games', onclick: keepHere });
  const frame = h('div', { class: 'sideways', tabindex: 0, role: 'group', 'aria-label': 'The cross table, which may scroll sideways' });
  const crossCard = h('section', { class: 'card' }, h('h2', {}, 'Cross table'), frame, h('p', { class: 'hint' }, 'The points that each row took from each column, game by game.'));
  const open = button('Show the games', unfold);
  const problem = errorLine();
  const download = (/** @type {string} */ name, /** @type {string} */ text) => h('a', { class: 'button', href: `/api/events/${code}/${name}.csv`, download: true }, text);
  const downloads = h('div', { class: 'row even' }, download('standings', 'Standings (CSV)'), download('games', 'Games (CSV)'));
  const element = h('div', { class: 'stack' });
  const throttled = createThrottle(signal, redraw);
  /** The games, and what the view said when they were fetched. @type {{ games: EventGame[], at: string } | undefined} */
  let loaded;
  /** What is drawn: those games, and the names in them. @type {{ games: EventGame[], standings: EventRow[] } | undefined} */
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
    const isSmall = view.games <= MOST_UNASKED;
    const progress = JSON.stringify([view.status, view.games, view.playing, view.entrants]);
    const isWanted = isSmall ? isAsked || view.status === 'over' : isAsked && (!loaded || view.status === 'over');
    if (isWanted && view.games && progress !== loaded?.at) throttled(() => refresh(progress));
    const standings = loaded && everyone(view);
    if (loaded && standings && (loaded.games !== drawn?.games || namesIn(standings) !== namesIn(drawn.standings))) draw(loaded.games, standings);
    setText(open, isWanted ? 'Loading the games…' : view.format === 'arena' ? 'Show the games' : 'Show the cross table and games');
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

  /** @param {string} at */
  async function refresh(at) {
    const answer = await fetchGames(code);
    setText(problem, !answer.ok && `${answer.message} Trying again…`);
    if (answer.ok) loaded = { games: answer.body, at };
  }

  /**
   * @param {EventGame[]} games
   * @param {EventRow[]} standings
   */
  function draw(games, standings) {
    drawn = { games, standings };
    if (games.some((game) => game.round)) frame.replaceChildren(crossTable(standings, games));
    const byName = [...standings].sort((one, other) => one.name.localeCompare(other.name));
    const options = [h('option', { value: 0 }, 'Everyone'), ...byName.map((row) => h('option', { value: row.entrant, selected: row.entrant === Number(whose.value) }, row.name))];
    // A list that is replaced would close under the reader's finger.
    setText(whose, ...options);
    showGames(most);
  }

  /** @param {number} count */
  function showGames(count) {
    if (!drawn) return;
    most = count;
    const rows = new Map(drawn.standings.map((row) => [row.entrant, row]));
    const chosen = Number(whose.value);
    const games = drawn.games.filter((game) => !chosen || game.entrants.includes(chosen)).reverse();
    list.show(games.slice(0, most).map((game) => gameEntry(game, rows)), 'None yet.');
    setChildren(gamesCard, [filter, list.element, games.length > most && more], list.element);
  }

  return { show };
}

/** @param {EventRow[]} standings */
function namesIn(standings) {
  return standings.map((row) => `${row.entrant} ${row.name}`).sort().join('\n');
}

/**
 * @param {string} code
 * @returns {Promise<Answer<EventGame[]>>}
 */
async function fetchGames(code) {
  const games = [];
  for (let query = ''; ; ) {
    /** @type {Answer<EventGames>} */
    const page = await ask(`/api/events/${code}/games${query}`);
    if (!page.ok) return page;
    games.push(...page.body.games);
    if (!page.body.next) return { ok: true, body: games };
    query = `?before=${encodeURIComponent(page.body.next)}`;
  }
}

/**
 * @param {EventGame} game
 * @param {Map<number, EventRow>} rows
 * @returns {Entry}
 */
function gameEntry({ room, entrants, moves, opening, result, round, replay }, rows) {
  const score = !result ? 'v' : isVoid(result) ? '–' : `${pointsOf(result, 1)}–${pointsOf(result, 2)}`;
  const [first, second] = entrants.map((entrant) => h('span', { class: 'name' }, ...entrantName(rows.get(entrant))));
  const how = !result ? ['In play'] : isVoid(result) ? ['Does not count'] : [counted(moves.length - (opening ?? 0), 'move'), HOW_ENDED[result.reason]];
  return {
    href: replay ?? `/r/${room}?watch`,
    title: [first, h('span', { class: 'score' }, ` ${score} `), second],
    detail: [round && `Round ${round}`, ...how].filter(Boolean).join(' · '),
    action: result ? 'Replay' : 'Watch',
  };
}
