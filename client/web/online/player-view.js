import { plyBeforeLastOf } from '../board/discs.js';
import { canCallTie, createChoices } from '../game/choices.js';
import { createAnalyseLink } from '../game/links.js';
import { firstOwnPly } from '../game/variants.js';
import { button, h } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { createClaimPrompt } from './countdowns.js';
import { otherTokenFor } from './memory.js';
import { createResignation } from './resignation.js';
import { searchLink } from './search-link.js';
import { isCalledOff } from './summary.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Seat, State } from '../wire.js' */
/** @import { Commands } from './commands.js' */
/** @import { Session } from './session.js' */

/**
 * The controls that only a player has, once the game has started.
 * @param {Session} session
 * @param {Commands} commands
 */
export function createPlayerView(session, commands) {
  const claim = createClaimPrompt(session, commands);
  const resignation = createResignation(session, commands);
  const analyseLink = createAnalyseLink();
  const restart = button('Restart', () => commands.offer('restart'), 'primary');
  const offerDraw = button('Offer draw', () => commands.offer('draw'));
  const takeBack = button('Take back', askToTakeBack);
  const choices = createChoices({ swap: () => commands.send({ type: 'swap' }), callTie: () => commands.send({ type: 'draw' }) });
  const rematchHint = h('p', { class: 'hint aside' }, 'Restart or Reset offers a rematch, in which the other player begins.');
  const awayHint = h('p', { class: 'hint aside' }, 'Your opponent has left, so there is no rematch unless they come back.');
  const goneHint = h('p', { class: 'hint aside' }, 'Your opponent has left for good, so there is no rematch.');
  const another = button('Find another opponent', () => location.assign(searchLink({ clock: session.state?.clock ?? null, rules: session.state?.rules, rated: session.state?.rated })));
  const switchSeat = button('Switch to the other seat', () => session.resume(otherToken()));

  function askToTakeBack() {
    const { state, seat } = session;
    // Sent now, it would agree to take back the opponent's move.
    if (state?.offer?.kind === 'takeback' && state.offer.by !== seat) notify("Answer your opponent's request first.");
    else commands.send({ type: 'takeback', ply: state?.moves.length });
  }

  function otherToken() {
    return 'token' in session.role ? otherTokenFor(session.room, session.role.token) : null;
  }

  /**
   * @param {State} state
   * @param {Seat} seat
   * @param {Element} reset
   * @returns {Required<Pick<ScreenView, 'toolbar' | 'questions' | 'panels'>>}
   */
  function show(state, seat, reset) {
    const isToMove = state.turn === seat;
    const questions = [isToMove && !commands.pendingTurn && choices(state), resignation.show(state), claim.show()];
    // An event's game is played out, and only once.
    if (state.event) return { toolbar: [null, !state.result && resignation.button], questions, panels: [] };
    const bothSeats = Boolean(otherToken()) && switchSeat;
    if (!state.result) {
      const isAmongFriends = !state.public && !state.quick && !state.bots && !state.rated;
      const canTakeBack = isAmongFriends && plyBeforeLastOf(state.moves, seat) >= firstOwnPly(state);
      // On a full board, the mover's offer would end the game unasked.
      return { toolbar: [!(isToMove && canCallTie(state)) && offerDraw, !state.rated && reset, resignation.button], questions, panels: [canTakeBack && takeBack, bothSeats] };
    }

    const calledOff = isCalledOff(state);
    const opponent = state.players[2 - seat];
    const hasLeft = !opponent?.connected;
    const movesOn = state.quick && (calledOff || hasLeft);
    another.className = movesOn ? 'primary' : '';
    restart.className = movesOn ? '' : 'primary';
    return {
      toolbar: [!calledOff && analyseLink(state, seat), reset, !opponent?.gone && restart],
      questions: [state.quick && !state.offer && another],
      panels: [state.quick && state.offer && another, bothSeats, opponent?.gone ? goneHint : !state.offer && (hasLeft ? awayHint : rematchHint)],
    };
  }

  return { show };
}
