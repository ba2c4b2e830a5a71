import { subject } from '../game/wording.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { announce, notify } from '../ui/notices.js';
import { playSound } from '../ui/sound.js';
import { peopleOf } from './summary.js';
/** @import { Seat, State } from '../wire.js' */
/** @import { Commands } from './commands.js' */

/** How long it takes to notice that an offer is another one than it was, and to read it. */
const READING_MS = 1000;

/**
 * The open offer: with its answers for the players, and as news for spectators.
 * @param {Commands} commands
 */
export function createOfferPrompt(commands) {
  const text = h('p');
  const answers = h('div', { class: 'row even' });
  const element = h('div', { class: 'card prompt' });
  const accept = button('Accept', agree, 'primary');
  const decline = button('Decline', () => isRead() && end());
  const withdraw = button('Withdraw', end);
  /** @type {State | null} */
  let shown = null;
  /** When each of the opponent's offers was last on screen, by its words. @type {Map<string, number>} */
  const lastSeen = new Map();
  /** The words of the offer that the buttons answer now, or ''. */
  let asking = '';
  /** If an answer comes to nothing, the commands say why. */
  let hasAccepted = false;

  function agree() {
    if (!isRead() || !shown?.offer) return;
    hasAccepted = true;
    commands.offer(shown.offer.kind);
  }

  function end() {
    if (shown?.offer) commands.send({ type: 'decline', ...shown.offer });
  }

  /** A click that comes just after one offer gave way to another was meant for the first. */
  function isRead() {
    const replaced = [...lastSeen].some(([what, at]) => what !== asking && performance.now() - at < READING_MS);
    if (replaced) notify('The offer has just changed. Read it, then answer.');
    return !replaced;
  }

  /**
   * @param {State} state
   * @param {Seat | null} seat
   */
  function show(state, seat) {
    const { offer } = state;
    const before = shown;
    shown = state;
    if (asking) lastSeen.set(asking, performance.now());
    asking = '';
    if (seat && before && state.declined?.by === seat && (!before.declined || before.offer)) notify('Your offer was declined.');
    if (!offer) {
      if (seat && before?.offer && !hasAccepted && !state.declined && state.game === before.game && state.status === before.status) tellWhyGone(before, state, before.offer.by === seat);
      return null;
    }

    const mine = offer.by === seat;
    const takeback = `to take back ${mine ? 'your' : 'their'} last move${offer.by === state.turn ? ' and the reply to it' : ''}`;
    const known = { draw: 'a draw', restart: state.result ? 'a rematch' : 'to reset the game', takeback }[offer.kind];
    const [haveDone, does] = offer.kind === 'takeback' ? ['asked', 'asks'] : ['offered', 'offers'];
    const what = known ?? 'something that needs a newer page';
    if (!mine) asking = what;
    const words = () => (mine ? [`You have ${haveDone} ${what}.`] : [subject(offer.by, peopleOf(state, seat)), ` ${does} ${what}${state.players[offer.by - 1]?.connected ? '' : ', but is away now'}.`]);
    setText(text, ...words());
    setChildren(answers, mine ? [withdraw] : [known ? accept : null, decline]);
    setChildren(element, [text, seat && answers]);
    if (before?.game !== state.game || before.offer?.kind !== offer.kind || before.offer.by !== offer.by) {
      hasAccepted = false;
      announce(...words());
      if (seat && !mine) playSound('notice');
    }
    return element;
  }

  return { show };
}

/**
 * Nobody needs to be told of what they have done themselves.
 * @param {State} before
 * @param {State} state
 * @param {boolean} wasOwn
 */
function tellWhyGone(before, state, wasOwn) {
  // A takeback and a swap have notices of their own.
  if (!state.moves.startsWith(before.moves) || state.swapped !== before.swapped) return;
  const hasMoved = state.moves !== before.moves;
  const hasOpponentMoved = hasMoved && (before.turn !== before.offer?.by || state.moves.length > before.moves.length + 1);
  if (wasOwn && hasOpponentMoved) notify('Your opponent has played on, so your offer has ended.');
  if (!wasOwn && !hasMoved) notify('Your opponent no longer offers that.');
}
