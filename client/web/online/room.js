import { createAnalyseLink } from '../game/links.js';
import { createScreen } from '../game/screen.js';
import { createStartOrReset } from '../game/start-or-reset.js';
import { createStepper } from '../game/stepper.js';
import { button, h, mount } from '../ui/dom.js';
import { announce, notify, showTrouble } from '../ui/notices.js';
import { playSound } from '../ui/sound.js';
import { createChat } from './chat.js';
import { createClocks } from './clocks.js';
import { createLinks } from './invite.js';
import { createNameField } from './name-field.js';
import { createOthersWaiting } from './others-waiting.js';
import { createClaimPrompt, createOfferPrompt, createResignation } from './prompts.js';
import { Session } from './session.js';
import { news, seatView, statusText, titleText } from './summary.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Seat, State } from '../wire.js' */

/**
 * Shows a room to a visitor, a player or a spectator, whichever the session makes of the reader.
 * @param {string} room
 * @returns {Session} For the caller to start.
 */
export function openRoom(room) {
  const chat = createChat((text) => session.send({ type: 'chat', text }));
  const session = new Session(room, { changed: render, chat: chat.add, refused: notify });
  const links = createLinks(session);
  const othersWaiting = createOthersWaiting(session, render);
  const clocks = createClocks();
  const offer = createOfferPrompt(session);
  const claim = createClaimPrompt(session);
  const resignation = createResignation(session, render);
  const stepper = createStepper(lookBack);
  const analyseLink = createAnalyseLink();
  const replayLink = h('a', { class: 'button' }, 'Replay this game');
  const nameField = createNameField();
  const startOrReset = createStartOrReset(() => (session.seat ? session.send({ type: 'restart' }) : session.takeSeat()));
  const restart = button('Restart', () => session.send({ type: 'restart' }), 'primary');
  const offerDraw = button('Offer draw', () => session.send({ type: 'draw' }));
  const justWatch = button('Just watch', () => session.watch(), 'quiet');
  const backToLive = button('Back to live', () => lookBack(Infinity), 'primary');
  nameField.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && session.role.as === 'visitor') session.takeSeat();
  });
  nameField.addEventListener('change', () => session.role.as === 'spectator' && session.watch());

  /** @type {ReturnType<typeof createScreen> | undefined} */
  let screen;
  /** @type {{ state: State, seat: Seat | null } | undefined} */
  let drawn;
  /** How many discs a spectator has stepped back to; null while they follow the game. @type {number | null} */
  let pastPly = null;
  let linksKnown = false;

  mount(h('p', { class: 'message', role: 'status' }, 'Connecting…'));
  links.ready.then(() => {
    linksKnown = true;
    render();
  });
  return session;

  function render() {
    const { state, seat, role } = session;
    showTrouble(session.trouble);
    if (!state) return;
    screen ??= createScreen({ onDrop });
    if (drawn && drawn.state.game !== state.game) {
      screen.spill();
      pastPly = null;
    }
    const happened = drawn && news(drawn.state, state, seat);
    if (happened) announce(...happened);
    if (seat && drawn?.state.status === 'waiting' && state.status === 'playing') playSound('notice');

    const faces = clocks.show(state.clock, session.stateAt);
    const card = (/** @type {Seat} */ at) => ({ ...seatView(state, seat, at), clock: faces[at - 1] });
    replayLink.href = `/r/${room}/${state.game}`;
    screen.show({
      moves: state.moves,
      result: state.result,
      turn: state.turn,
      you: seat,
      seats: [card(1), card(2)],
      status: statusText(state, seat),
      title: titleText(state, seat),
      ...(seat ? forPlayer(state, seat) : role.as === 'spectator' ? forSpectator(state) : forVisitor()),
    });
    // Start has just gone, or has turned into Reset under the reader's finger.
    if (seat && !drawn?.seat) screen.focus();
    drawn = { state, seat };
  }

  /**
   * @param {State} state
   * @param {Seat} seat
   * @returns {Partial<ScreenView>}
   */
  function forPlayer(state, seat) {
    const audience = links.showAudience(state.spectators);
    if (state.status === 'waiting') {
      if (!linksKnown) return { playable: true };
      return { playable: true, lead: [links.invite], panels: [othersWaiting.show(), links.ways, links.secondSeat, audience] };
    }
    return {
      playable: true,
      mover: mayMove() ? seat : null,
      pending: session.pending?.column,
      toolbar: state.result
        ? [analyseLink(state.moves), startOrReset(true), restart]
        : [offerDraw, startOrReset(true), resignation.button],
      questions: [resignation.show(state), offer.show(state, seat), claim.show(state, seat)],
      panels: [state.result && replayLink, chat.show(), audience],
    };
  }

  /**
   * @param {State} state
   * @returns {Partial<ScreenView>}
   */
  function forSpectator({ moves, result, spectators }) {
    return {
      ...(pastPly === null ? {} : { moves: moves.slice(0, pastPly), result: null }),
      toolbar: [stepper.show(pastPly ?? moves.length, moves.length)],
      panels: [
        pastPly !== null && backToLive,
        result && analyseLink(moves),
        result && replayLink,
        chat.show(nameField),
        links.showAudience(spectators),
      ],
    };
  }

  /** @returns {Partial<ScreenView>} */
  function forVisitor() {
    return { toolbar: [nameField, startOrReset(false), justWatch] };
  }

  function mayMove() {
    return session.state?.turn === session.seat && !session.pending;
  }

  /** @param {number} column */
  function onDrop(column) {
    if (session.state?.status !== 'playing') return;
    if (!mayMove()) announce('Wait for your opponent to move.');
    else session.move(column);
  }

  /** @param {number} ply */
  function lookBack(ply) {
    pastPly = ply < (session.state?.moves.length ?? 0) ? ply : null;
    render();
  }
}
