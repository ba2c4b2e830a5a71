// The waits that the server times, apart from the clocks: a first move, a claim, and its own outages.
import { bothHaveMoved } from '../game/variants.js';
import { otherSeat, subject } from '../game/wording.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';
import { announce } from '../ui/notices.js';
import { peopleOf } from './summary.js';
/** @import { Commands } from './commands.js' */
/** @import { Session } from './session.js' */

const TICK_MS = 200;

/**
 * The time for a first move, and the button that calls the game off until both have moved.
 * @param {Session} session
 * @param {Commands} commands
 */
export function createFirstMove(session, commands) {
  const text = h('p');
  const callOff = button('Call off', () => commands.send({ type: 'abort' }));
  const element = h('div', { class: 'card prompt' });
  const countdown = createCountdown(session, show);
  /** The game and the seat for which a screen reader has been told. */
  let told = '';

  function show() {
    const { state, seat } = session;
    const firstMove = state?.first_move;
    const mine = firstMove?.seat === seat;
    // The reader's move must also travel, and has only what is left after that.
    const seconds = countdown(firstMove && firstMove.in_ms - (mine ? session.roundTripMs : 0));
    if (!state || !firstMove) return null;
    const prompt = state.swapped ? 'Make your move' : 'Make your first move';
    if (mine && told !== `${state.game} ${seat}`) announce(`${prompt} within ${seconds} seconds.`);
    if (mine) told = `${state.game} ${seat}`;
    const who = mine ? [prompt] : [subject(firstMove.seat, peopleOf(state, seat)), ' must move'];
    setText(text, ...who, ` within ${seconds}\u00a0s, or ${state.event ? 'lose the game' : 'the game is called off'}.`);
    setChildren(element, [text, seat && !state.event && callOff]);
    return element;
  }

  /** Where nothing counts down, as between friends, the button stands by itself. */
  function plainButton() {
    const { state } = session;
    return state?.status === 'playing' && !bothHaveMoved(state) && !state.first_move && !state.event && callOff;
  }

  return { show, plainButton };
}

/**
 * The countdown to a claim, against someone who has left or who does not move. The latter sees it too.
 * @param {Session} session
 * @param {Commands} commands
 */
export function createClaimPrompt(session, commands) {
  const text = h('p');
  const timer = h('p', { class: 'hint', role: 'timer' });
  const claim = button('Claim the win', () => commands.send({ type: 'claim' }), 'primary');
  const element = h('div', { class: 'card prompt' });
  const countdown = createCountdown(session, show);
  /** The position in which a screen reader has been told. */
  let told = '';

  function show() {
    const { state, seat } = session;
    const seconds = countdown(state?.claim?.in_ms);
    // After a takeback the same position can come again.
    if (!state?.claim) told = '';
    if (!state?.claim || !seat || session.trouble) return null;
    const other = otherSeat(seat);
    const opponent = () => subject(other, peopleOf(state, seat));
    if (state.claim.by === seat) {
      if (!seconds && !claim.isConnected) announce('You can claim the win now.');
      setText(text, opponent(), state.players[other - 1]?.connected ? ' is taking very long to move.' : ' is no longer connected.');
      setText(timer, `You can claim the win in ${seconds} s.`);
      setChildren(element, [text, seconds ? timer : claim]);
    } else {
      // For a moment after the reader's return, another node may still count them as away.
      if (!state.players[seat - 1]?.connected) return null;
      if (told !== `${state.game} ${state.moves}`) announce('Move soon, or your opponent can claim the win.');
      told = `${state.game} ${state.moves}`;
      setText(text, 'You have not moved for a long time.');
      setText(timer, opponent(), ` can claim the win ${seconds ? `in ${seconds} s` : 'until you move'}.`);
      setChildren(element, [text, timer]);
    }
    return element;
  }

  return { show };
}

/**
 * Why the clock stands, while the server holds it.
 * @param {Session} session
 */
export function createPauseNote(session) {
  const text = h('p');
  const element = h('div', { class: 'card prompt' }, text);

  function show() {
    const { state, seat } = session;
    if (!state || !session.reading?.timeStands) return null;
    const { turn, players } = state;
    const stands = state.clock?.running ? 'The clock is paused' : 'The countdown is paused';
    const words = () =>
      turn && !players[turn - 1]?.connected
        ? [`${stands} while `, subject(turn, peopleOf(state, seat)), ' reconnects after a server outage.']
        : [`${stands} while the server has trouble. This costs no time.`];
    if (!element.isConnected) announce(...words());
    setText(text, ...words());
    return element;
  }

  return { show };
}

/**
 * Gives the function that says how many seconds are left of a wait in the state, and calls `tick` while they run.
 * @param {Session} session
 * @param {() => void} tick
 */
function createCountdown(session, tick) {
  const timer = new Timer(session.signal);
  return (/** @type {number | null | undefined} */ waitMs) => {
    const seconds = session.reading?.secondsLeft(waitMs) ?? 0;
    if (seconds && !session.reading?.timeStands) timer.set(TICK_MS, tick);
    return seconds;
  };
}
