// The questions put to a player: offers, a resignation to confirm, a game to claim.
import { nameOf, otherSeat } from '../game/wording.js';
import { button, h, isolated, setChildren, setText } from '../ui/dom.js';
import { announce, notify } from '../ui/notices.js';
import { playSound } from '../ui/sound.js';
/** @import { Seat, State } from '../wire.js' */
/** @import { Session } from './session.js' */

const TICK_MS = 200;

/** @param {Session} session */
export function createOfferPrompt(session) {
  const text = h('p');
  const answers = h('div', { class: 'row even' });
  const element = h('div', { class: 'card prompt' }, text, answers);
  const accept = button('Accept', () => last?.offer && session.send({ type: last.offer.kind }), 'primary');
  const decline = button('Decline', () => session.send({ type: 'decline' }));
  const withdraw = button('Withdraw', () => (withdrawn = session.send({ type: 'decline' })));
  /** @type {State | null} */
  let last = null;
  let withdrawn = false;

  /**
   * @param {State} state
   * @param {Seat} seat
   */
  function show(state, seat) {
    const { offer, game, moves, status } = state;
    const before = last;
    last = state;
    if (!offer) {
      const nothingElseChanged = before?.game === game && before.moves === moves && before.status === status;
      if (before?.offer?.by === seat && nothingElseChanged && !withdrawn) notify('Your offer was declined.');
      withdrawn = false;
      return null;
    }
    const mine = offer.by === seat;
    const known = { draw: 'a draw', restart: state.result ? 'a rematch' : 'to reset the game' }[offer.kind];
    const what = known ?? 'something that needs a newer page';
    const words = () => (mine ? [`You have offered ${what}.`] : [opponent(state, seat), ` offers ${what}.`]);
    setText(text, ...words());
    setChildren(answers, mine ? [withdraw] : [known ? accept : null, decline]);
    if (before?.game !== game || before.offer?.kind !== offer.kind || before.offer.by !== offer.by) {
      announce(...words());
      if (!mine) playSound('notice');
    }
    return element;
  }

  return { show };
}

/**
 * @param {Session} session
 * @param {() => void} redraw
 */
export function createResignation(session, redraw) {
  /** The game that the question is about. @type {number | undefined} */
  let asked;
  const keepPlaying = button('Keep playing', close);
  const confirm = button('Yes, resign', () => session.send({ type: 'resign', game: asked }) && close(), 'primary');
  const element = h(
    'div',
    { class: 'card prompt', role: 'group', 'aria-labelledby': 'resign-question' },
    h('p', { id: 'resign-question' }, 'Give up this game?'),
    h('div', { class: 'row even' }, confirm, keepPlaying),
  );
  element.addEventListener('keydown', (event) => event.key === 'Escape' && close());

  function ask() {
    asked = session.state?.game;
    redraw();
    keepPlaying.focus();
  }

  function close() {
    asked = undefined;
    redraw();
  }

  const show = (/** @type {State} */ state) => asked === state.game && state.status === 'playing' && element;
  return { button: button('Resign', ask), show };
}

/** @param {Session} session */
export function createClaimPrompt(session) {
  const text = h('p');
  const countdown = h('p', { class: 'hint', role: 'timer' });
  const claim = button('Claim the win', () => session.send({ type: 'claim' }), 'primary');
  const element = h('div', { class: 'card prompt' });
  let timer = 0;

  /**
   * @param {State} state
   * @param {Seat} seat
   */
  function show(state, seat) {
    clearTimeout(timer);
    if (state.claim?.by !== seat || session.trouble) return null;
    const seconds = Math.ceil((state.claim.in_ms - (performance.now() - session.stateAt)) / 1000);
    if (seconds > 0) timer = setTimeout(() => show(state, seat), TICK_MS);
    else if (!claim.isConnected) announce('You can claim the win now.');
    setText(text, opponent(state, seat), ' has left the game.');
    setText(countdown, `You can claim the win in ${seconds} s.`);
    setChildren(element, [text, seconds > 0 ? countdown : claim]);
    return element;
  }

  return { show };
}

/**
 * @param {State} state
 * @param {Seat} seat
 */
function opponent(state, seat) {
  return isolated(nameOf(otherSeat(seat), { names: state.players.map((player) => player?.name) }));
}
