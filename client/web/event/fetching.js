// What an event's socket does not bring is fetched, but never often, since a whole hall may be asking.
import { ask } from '../ui/api.js';
import { askAside } from '../ui/background.js';
import { sleep } from '../ui/lifetime.js';
/** @import { Answer } from '../ui/api.js' */
/** @import { EventGame, EventGames, EventView } from '../wire.js' */
/** @import { EventSession } from './session.js' */

/** @typedef {(view: EventView) => EventView} Whole Gives the view with all its rows and matches, once they have come. */

/** A longer list of games is fetched only when the reader asks for it. A round robin's is never longer. */
export const MOST_GAMES_UNASKED = 1000;
const FETCH_EVERY_MS = 5000;

/**
 * Gives the function that runs a fetch, unless the last was too recent. The redraw after the pause asks again if need be.
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
export function createThrottle(signal, redraw) {
  let isBusy = false;
  return async (/** @type {() => Promise<void>} */ fetchNow) => {
    if (isBusy) return;
    isBusy = true;
    await fetchNow();
    redraw();
    await sleep(signal, FETCH_EVERY_MS);
    isBusy = false;
    redraw();
  };
}

/**
 * The socket brings only the top of a large event, and a name below that can be erased at any time.
 * @param {EventSession} eventSession
 * @param {() => void} redraw
 * @returns {Whole}
 */
export function followWhole({ signal, code }, redraw) {
  const throttled = createThrottle(signal, redraw);
  /** The answer, and the view at which it was asked for. @type {{ whole: EventView, at: EventView } | undefined} */
  let fetched;

  /** @param {EventView} at */
  async function fetchWhole(at) {
    /** @type {Answer<EventView>} */
    const answer = await askAside(signal, `/api/events/${code}`);
    if (answer.ok) fetched = { whole: answer.body, at };
  }

  return (view) => {
    if (hasAllRows(view) && (view.bracket ?? []).every((round) => round.length)) return view;
    if (fetched?.at !== view) throttled(() => fetchWhole(view));
    const whole = fetched?.whole ?? view;
    const bracket = view.bracket?.map((round, index) => (round.length ? round : (whole.bracket?.[index] ?? [])));
    const { standings, entrants } = hasAllRows(view) ? view : whole;
    return { ...view, standings, entrants, bracket };
  };
}

/** @param {EventView} view */
export function hasAllRows({ standings, entrants }) {
  return standings.length >= entrants;
}

/**
 * In the order in which they were paired.
 * @param {string} code
 * @returns {Promise<Answer<EventGame[]>>}
 */
export async function fetchGames(code) {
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
 * It changes when a game that had ended may have come to be worth something else.
 * @param {EventView} view
 */
export function amendmentsOf({ corrections, standings }) {
  return JSON.stringify([corrections, standings.filter((row) => row.corrected || row.annulled).map(({ entrant, points }) => [entrant, points])]);
}
