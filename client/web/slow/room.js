// What a room gains once it is known to be slow, or its player to have other games.
import { createChallengeRoom } from '../challenge/room.js';
import { leaveWhileHidden } from '../push/hidden-tab.js';
import { withdrawNotifications } from '../push/notifications.js';
import { createNoticeOffer } from '../push/offer.js';
import { h } from '../ui/dom.js';
import { waitsFor } from '../waiting/games.js';
import { lookIfOlder, nextGame, noteOwnRoom, onTally, watchWaiting } from '../waiting/watch.js';
import { createDayClocks } from './time-left.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { SeatView } from '../game/seats.js' */
/** @import { Commands } from '../online/commands.js' */
/** @import { Session } from '../online/session.js' */
/** @import { Seat, State } from '../wire.js' */

/**
 * Whether the reader has moved on this page, and whether the room has long been as it is now.
 * @typedef {{ hasMoved?: boolean, isQuiet?: boolean }} Visit
 */

/** Right after a move, Next game should not lead by a tally older than this. */
const FRESH_MS = 3000;

/**
 * @param {Session} session
 * @param {Commands} commands
 * @param {Visit} visit
 * @returns {(view: ScreenView, state: State) => ScreenView}
 */
export function createSlowRoom(session, commands, visit) {
  const { signal } = session;
  const clocks = createDayClocks(signal);
  const challenge = createChallengeRoom(session);
  const offer = createNoticeOffer(signal, session.redraw);
  const reviewHiding = leaveWhileHidden(session, commands);
  const next = h('a', { class: 'button primary' }, 'Next game');
  /** @type {boolean | undefined} */
  let waited;
  /** @type {string | undefined} */
  let shownNext;
  let hasWaited = false;
  let hasOffered = false;
  let hadResult = false;
  // The tally also changes in the middle of a drawing.
  onTally(signal, () => queueMicrotask(() => nextGame() === shownNext || session.redraw()));
  document.addEventListener('visibilitychange', () => document.hidden || session.redraw(), { signal });

  /**
   * @param {State} state
   * @param {Seat} seat
   */
  function keepCount(state, seat) {
    const waits = session.isLive ? waitsFor(state, seat) : undefined;
    // Whoever stays on after a first game is a newcomer no more, and can be challenged.
    if (visit.isQuiet && (state.result || state.game > 1)) watchWaiting();
    if (state.result && !hadResult) lookIfOlder(0);
    hadResult = Boolean(state.result);
    noteOwnRoom(waits);
    if (waits !== undefined && waits !== waited) {
      withdrawNotifications(({ path, isDue }) => path === location.pathname && !(isDue && waits));
      if (waited && (state.patient || state.result)) lookIfOlder(FRESH_MS);
    }
    waited = waits;
  }

  /**
   * @param {State} state
   * @param {Seat} seat
   */
  function noticeOffer(state, seat) {
    if (state.status === 'waiting') {
      if (state.challenge) return offer.show('your challenge is accepted');
      hasWaited ||= Boolean(visit.isQuiet);
      return hasWaited && !state.quick && offer.show('someone joins');
    }
    const isSlow = state.days || visit.isQuiet || !state.players[2 - seat]?.connected;
    hasOffered ||= Boolean(state.patient && visit.hasMoved && isSlow && state.turn !== seat);
    return hasOffered && !state.result && offer.show('it is your turn');
  }

  return (view, state) => {
    const { seat, reading } = session;
    const faces = reading ? clocks.show(reading) : [];
    const withFace = (/** @type {SeatView} */ card, /** @type {number} */ index) => ({ ...card, clock: faces[index] ?? card.clock });
    /** A spectator who looks back at an earlier game has no cards. @type {ScreenView['seats']} */
    const seats = view.seats && [withFace(view.seats[0], 0), withFace(view.seats[1], 1)];
    const whole = { ...view, seats, ...challenge(view, state) };
    shownNext = nextGame();
    if (!seat) return whole;
    keepCount(state, seat);
    reviewHiding();
    next.href = shownNext ?? '';
    const mayGoOn = shownNext && (state.patient || state.result) && state.status !== 'waiting' && !waitsFor(state, seat);
    return { ...whole, questions: [...(whole.questions ?? []), Boolean(mayGoOn) && next], panels: [!session.afterClosing && noticeOffer(state, seat), ...(whole.panels ?? [])] };
  };
}
