// What an event's socket does not bring is fetched, but never often, since a whole hall may be asking.
import { askAside } from '../ui/background.js';
import { sleep } from '../ui/lifetime.js';
/** @import { EventRow, EventView } from '../wire.js' */
/** @import { Attendance } from './attendance.js' */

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
 * @param {Attendance} attendance
 * @param {() => void} redraw
 * @returns {(view: EventView) => EventRow[] | undefined} All the standings, once they have come.
 */
export function followEveryone({ signal, code }, redraw) {
  const throttled = createThrottle(signal, redraw);
  /** The rows, and the view at which they were asked for. @type {{ rows: EventRow[], at: EventView } | undefined} */
  let fetched;

  /** @param {EventView} at */
  async function fetchRows(at) {
    /** @type {import('../ui/api.js').Answer<EventView>} */
    const answer = await askAside(signal, `/api/events/${code}`);
    if (answer.ok) fetched = { rows: answer.body.standings, at };
  }

  return (view) => {
    if (view.standings.length >= view.entrants) return view.standings;
    if (fetched?.at !== view) throttled(() => fetchRows(view));
    return fetched?.rows;
  };
}
