import { seatAt } from '../board/discs.js';
import { createAnalyseLink } from '../game/links.js';
import { createStepper } from '../game/stepper.js';
import { button, h } from '../ui/dom.js';
import { holdsSeat } from './memory.js';
import { isCalledOff } from './summary.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { State } from '../wire.js' */
/** @import { Session } from './session.js' */

/**
 * What only a spectator has: a way to step back through the game while it goes on.
 * @param {Session} session
 */
export function createSpectatorView(session) {
  const stepper = createStepper(session.signal, lookBack);
  const analyseLink = createAnalyseLink();
  const backToLive = button('Back to live', () => lookBack(Infinity), 'primary');
  const ownSeat = h('a', { class: 'button primary', href: `/r/${session.room}` }, 'Back to your seat');
  /** Where the reader has stepped back to; null while they follow the game. @type {{ game: number, ply: number } | null} */
  let past = null;

  /** @param {number} ply */
  function lookBack(ply) {
    const { state } = session;
    past = state && ply < state.moves.length ? { game: state.game, ply } : null;
    session.redraw();
  }

  /**
   * @param {State} state
   * @returns {Partial<ScreenView>}
   */
  function show(state) {
    const { moves, result } = state;
    if (past?.game !== state.game) past = null;
    const view = {
      toolbar: [stepper.show(past?.ply ?? moves.length, moves.length)],
      panels: [past && backToLive, holdsSeat(session.room) && ownSeat, result && !isCalledOff(state) && analyseLink(moves)],
    };
    if (!past) return view;
    const status = [past.ply ? `Looking back at move ${past.ply}` : 'Looking back at the start'];
    return { ...view, moves: moves.slice(0, past.ply), result: null, turn: seatAt(past.ply), status };
  }

  return { show };
}
