import { columnOf, isPop } from '../board/discs.js';
import { createScreen } from '../game/screen.js';
import { createStartOrReset } from '../game/start-or-reset.js';
import { extraRules, gameOf } from '../game/variants.js';
import { reportButton } from '../moderation/on-demand.js';
import { privateLinkButton } from '../player/private-link.js';
import { isForBots } from '../rating/marks.js';
import { createSlowHook } from '../slow/on-demand.js';
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { announce, clearAnnouncements, notify, showTrouble } from '../ui/notices.js';
import { playSound } from '../ui/sound.js';
import { createAudience } from './audience.js';
import { createChat } from './chat.js';
import { createClocks } from './clocks.js';
import { Commands } from './commands.js';
import { createFirstMove, createPauseNote } from './countdowns.js';
import { findJoining } from './joining.js';
import { createNameField } from './name-field.js';
import { createOfferPrompt } from './offers.js';
import { createPlayerView } from './player-view.js';
import { renameButton } from './rename.js';
import { chargedMs, hearServerRules, namesAreTyped } from './server-rules.js';
import { Session } from './session.js';
import { createSpectatorView } from './spectator-view.js';
import { isCalledOff, news, notice, seatView, statusText, titleText } from './summary.js';
import { createWaitingRoom } from './waiting-room.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Seat, State } from '../wire.js' */

/**
 * An event's page, which shows an entrant one room after another and adds parts of its own.
 * @typedef {{ lead: Element[], panels: Element[] }} Host
 */

/** How long a move that was meant for another board may still be on its way. */
const REACTION_MS = 700;

/**
 * Shows a room to a visitor, a player or a spectator, whichever the session makes of the reader.
 * @param {AbortSignal} signal
 * @param {string} room
 * @param {{ replacesBoard?: boolean, host?: Host }} [options] The first says whether the reader was playing on another board just now.
 * @returns {Session} For the caller to start.
 */
export function openRoom(signal, room, { replacesBoard = false, host } = {}) {
  /** @type {Session} */
  const session = new Session(signal, room, {
    redraw: render,
    seated: (isEntry) => commands.review(isEntry),
    chat: (line) => chat.hear(line),
    chatLog: (lines) => chat.log.catchUp(lines),
  });
  const commands = new Commands(session);
  const chat = createChat(session);
  const joining = findJoining(signal, `/r/${room}`, render);
  const audience = createAudience(room, joining);
  const waitingRoom = createWaitingRoom(session, joining);
  const playerView = createPlayerView(session, commands);
  const spectatorView = createSpectatorView(session);
  const clocks = createClocks(signal, (seat) => (seat === session.seat ? chargedMs(session.roundTripMs) : 0));
  const offer = createOfferPrompt(commands);
  const firstMove = createFirstMove(session, commands);
  const pause = createPauseNote(session);
  const withSlowParts = createSlowHook(session, commands);
  const replayLink = h('a', { class: 'button' }, 'Replay this game');
  const eventLink = h('a');
  const nameField = createNameField(signal);
  const startOrReset = createStartOrReset(() => (session.seat ? commands.offer('restart') : session.takeSeat()));
  const justWatch = button('Just watch', watch, 'quiet');
  const [rename, otherDevice] = [renameButton(session), privateLinkButton('quiet', { room })];
  const report = reportButton({ session, log: chat.log });
  const explanation = h('p', { class: 'hint aside' });
  const personal = h('div', { class: 'row even' });
  const takesMovesFrom = performance.now() + (replacesBoard ? REACTION_MS : 0);
  nameField.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && session.role.as === 'visitor') session.takeSeat();
  });
  nameField.addEventListener('change', () => session.role.as === 'spectator' && session.watch());

  /** @type {ReturnType<typeof createScreen> | undefined} */
  let screen;
  /** @type {{ state: State, seat: Seat | null } | undefined} */
  let drawn;

  mount(h('p', { class: 'message', role: 'status' }, 'Connecting…'));
  hearServerRules().then(render);
  return session;

  function render() {
    const { reading, seat } = session;
    if (signal.aborted) return;
    showTrouble(session.trouble);
    if (!reading) return;
    const { state } = reading;
    screen ??= createScreen(signal, { onMove });
    if (drawn && drawn.state.game !== state.game && !spectatorView.isLookingBack()) screen.spill();
    const names = state.players.map((player) => player?.name);
    if (drawn?.state.players.some((player) => player && !names.includes(player.name))) clearAnnouncements();
    const happened = drawn && news(drawn.state, state, seat);
    if (happened) announce(...happened);
    if (seat && drawn?.state.status === 'waiting' && state.status === 'playing') playSound('notice');

    const faces = clocks.show(reading);
    const card = (/** @type {Seat} */ at) => ({ ...seatView(state, seat, at, chat.log.unread() > 0), clock: faces[at - 1] });
    /** @type {ScreenView} */
    const view = {
      ...gameOf(state),
      days: state.days,
      rated: state.rated,
      board: state.board,
      result: state.result,
      turn: state.turn,
      you: seat,
      playable: Boolean(seat),
      mover: mayMove() ? seat : null,
      pending: seat && commands.pendingMove,
      seats: [card(1), card(2)],
      status: statusText(state, seat),
      title: titleText(state, seat),
      ...parts(state, seat),
    };
    screen.show(host ? view : withSlowParts(view, state));
    // Start has just gone, or has turned into Reset under the reader's finger.
    if (seat && !drawn?.seat) screen.focus();
    const words = drawn && notice(drawn.state, state, seat);
    if (words) notify(words);
    drawn = { state, seat };
  }

  /**
   * @param {State} state
   * @param {Seat | null} seat
   * @returns {Partial<ScreenView>}
   */
  function parts(state, seat) {
    const name = namesAreTyped() && nameField;
    const stakes = isForBots(state) ? 'This rated game is for bots.' : 'This game is rated: its result moves your rating.';
    setText(explanation, [...extraRules(state), state.rated ? stakes : ''].join(' ').trim());
    setChildren(personal, [namesAreTyped() && !state.event && rename, otherDevice, seat && !host && state.players[1] && report]);
    // A challenge has neither an invite nor a free seat. Its own parts come on demand.
    if (state.challenge) return { panels: [Boolean(explanation.textContent) && explanation, seat && personal] };
    if (!seat && session.role.as !== 'spectator') return { toolbar: isForBots(state) ? [null, justWatch] : [name, startOrReset(false), justWatch], panels: [Boolean(explanation.textContent) && explanation] };
    if (seat && state.status === 'waiting') return waitingRoom.show(state, [audience(state), personal]);
    /** @type {Partial<ScreenView>} */
    const own = seat ? playerView.show(state, seat, startOrReset(true)) : spectatorView.show(state);
    replayLink.href = `/r/${room}/${state.game}`;
    const questions = [state.status === 'waiting' && state.rated && explanation, offer.show(state, seat), ...(own.questions ?? []), firstMove.show(), pause.show()];
    const talk = state.chat !== false && chat.show(!seat && name);
    if (host) return { ...own, questions, lead: host.lead, panels: [...host.panels, talk, report] };
    eventLink.href = `/e/${state.event}`;
    eventLink.className = seat && state.result ? 'button primary' : 'button';
    setText(eventLink, seat ? 'Back to the event' : 'See the event');
    return {
      ...own,
      questions,
      panels: [
        state.event ? eventLink : null,
        ...(own.panels ?? []),
        state.result && !isCalledOff(state) && replayLink,
        talk,
        seat && firstMove.plainButton(),
        audience(state),
        seat ? personal : report,
      ],
    };
  }

  function watch() {
    history.replaceState(history.state, '', '?watch');
    session.watch();
  }

  function mayMove() {
    return session.state?.turn === session.seat && !commands.pendingTurn;
  }

  /** @param {string} move */
  function onMove(move) {
    if (session.state?.status !== 'playing') return;
    if (!mayMove()) announce('Wait for your opponent to move.');
    else if (performance.now() < takesMovesFrom) notify('An opponent has arrived, and this is a new game. Choose again.');
    else commands.send({ type: 'move', column: columnOf(move), pop: isPop(move) || undefined, ply: session.state.moves.length });
  }
}
