// All that a first game downloads of slow games, challenges and notices: when to fetch the rest.
import { Timer } from '../ui/lifetime.js';
import { NOT_LOADED, notify } from '../ui/notices.js';
import { IS_RETURNING } from '../waiting/on-demand.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Commands } from '../online/commands.js' */
/** @import { Session } from '../online/session.js' */
/** @import { State } from '../wire.js' */
/** @import { Visit } from './room.js' */

/** After this long with no change in the room, its player may well want to leave. */
const QUIET_MS = 15_000;

/**
 * Gives the function that adds those features to a room's view, once they are needed and have come.
 * @param {Session} session
 * @param {Commands} commands
 */
export function createSlowHook(session, commands) {
  const quietTimer = new Timer(session.signal);
  /** @type {Visit} */
  const visit = {};
  /** @type {Promise<unknown> | undefined} */
  let loading;
  /** @type {((view: ScreenView, state: State) => ScreenView) | undefined} */
  let extend;
  let version = -1;

  function load() {
    loading ??= import('./room.js').then(
      ({ createSlowRoom }) => {
        extend = createSlowRoom(session, commands, visit);
        session.redraw();
      },
      () => (session.state?.days || session.state?.challenge) && notify(NOT_LOADED),
    );
  }

  function noteQuiet() {
    visit.isQuiet = true;
    if (session.seat) load();
    if (extend) session.redraw();
  }

  return (/** @type {ScreenView} */ view, /** @type {State} */ state) => {
    const { seat } = session;
    if (state.version !== version) {
      visit.isQuiet = false;
      quietTimer.set(QUIET_MS, noteQuiet);
    }
    version = state.version;
    visit.hasMoved ||= Boolean(commands.pendingTurn);
    const isAlone = seat && state.patient && state.players[2 - seat]?.connected === false;
    if (state.days || state.challenge || (seat && IS_RETURNING) || (isAlone && visit.hasMoved)) load();
    return extend?.(view, state) ?? view;
  };
}
