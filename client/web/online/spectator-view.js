import { seatAt } from '../board/discs.js';
import { createAnalyseLink } from '../game/links.js';
import { createStepper } from '../game/stepper.js';
import { gameOf } from '../game/variants.js';
import { isForBots } from '../rating/marks.js';
import { button, h } from '../ui/dom.js';
import { load, recall, remember, save } from '../ui/storage.js';
import { holdsSeat } from './memory.js';
import { isCalledOff } from './summary.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { State } from '../wire.js' */
/** @import { Session } from './session.js' */

/**
 * Where the reader has stepped back to. It holds no name, since one may be erased.
 * @typedef {{ state: Omit<State, 'players'>, ply: number }} Past
 */

/**
 * What only a spectator has: a way to step back through the game while it goes on, and to a seat.
 * @param {Session} session
 */
export function createSpectatorView(session) {
  const stepper = createStepper(session.signal, lookBack);
  const analyseLink = createAnalyseLink();
  const backToLive = button('Back to live', () => lookBack(null), 'primary');
  const newGame = h('div', { class: 'card prompt' }, h('p', {}, 'A new game has begun.'), button('Back to live', () => lookBack(null), 'primary'));
  const ownSeat = h('a', { class: 'button primary', href: `/r/${session.room}` }, 'Back to your seat');
  const freeSeat = button('Take the free seat', takeSeat, 'primary');
  const lastGame = h('a', { class: 'button' }, 'Replay the last game');
  const pastKey = `past.${session.room}`;
  /** @type {Past[]} */
  const kept = recall('hasStepped') ? load(pastKey, [], 'sessionStorage') : [];
  /** Null while the reader follows the room. Only a reload or Back returns to it. */
  let past = kept.at(0) ?? null;

  function takeSeat() {
    history.replaceState(history.state, '', location.pathname);
    session.takeSeat();
  }

  /** @param {number | null} ply */
  function lookBack(ply) {
    const state = past?.state ?? session.state;
    const isLive = ply === null || (state === session.state && ply === state?.moves.length);
    past = state && !isLive ? { state, ply } : null;
    remember('hasStepped', 'yes');
    session.redraw();
  }

  /**
   * @param {State} live
   * @returns {Partial<ScreenView>}
   */
  function show(live) {
    if (past?.state.game === live.game) {
      // The position on show may have been taken back, or have become the latest again.
      const isStillPast = past.ply < live.moves.length && live.moves.startsWith(past.state.moves.slice(0, past.ply));
      past = isStillPast ? { ...past, state: live } : null;
    }
    if (recall('hasStepped')) save(pastKey, past ? [{ ...past, state: { ...past.state, players: undefined } }] : [], 'sessionStorage');
    const state = past?.state ?? live;
    const { moves, result } = state;
    const isEarlier = state !== live;
    const own = holdsSeat(session.room) && ownSeat;
    if (live.status === 'waiting') return { questions: [own || (!isForBots(live) && freeSeat)] };
    if (live.result && !isCalledOff(live)) remember('finished', String(live.game));
    lastGame.href = `/r/${session.room}/${recall('finished')}`;
    const view = {
      toolbar: [stepper.show(past?.ply ?? moves.length, moves.length)],
      questions: [isEarlier && newGame],
      panels: [past && !isEarlier && backToLive, own, result && !isCalledOff(state) && analyseLink(state), recall('finished', `${live.game}`) !== `${live.game}` && lastGame],
    };
    if (!past) return view;
    const isEnd = past.ply === moves.length;
    const status = [`Looking back at ${past.ply ? `move ${past.ply}` : 'the start'}`, isEarlier && ` of game ${state.game}`];
    // The cards are those of the new game, in which the players may have changed seats.
    const cards = isEarlier && { seats: undefined };
    return { ...view, ...cards, ...gameOf(state), moves: moves.slice(0, past.ply), board: undefined, result: isEnd ? result : null, turn: isEnd ? null : seatAt(past.ply), status };
  }

  return { show, isLookingBack: () => Boolean(past) };
}
