import { bothHaveMoved } from '../game/variants.js';
import { counted } from '../game/wording.js';
import { openRoom } from '../online/room.js';
import { privateLinkButton } from '../player/private-link.js';
import { h, setChildren, setText } from '../ui/dom.js';
import { Timer, partOf, repeat } from '../ui/lifetime.js';
import { announce, clearAnnouncements, notify } from '../ui/notices.js';
import { playSound } from '../ui/sound.js';
import { TICK_MS } from './heading.js';
import { createPauseButton, createWithdrawButton } from './own-buttons.js';
import { waitingText } from './status.js';
import { ordinal, progressText } from './wording.js';
/** @import { Session } from '../online/session.js' */
/** @import { EventView, ServerMessage, State, You } from '../wire.js' */
/** @import { EventSession } from './session.js' */

/** How long a result stays on screen, unless the next game comes first. */
const RESULT_MS = 3500;
/** How long a game may be the reader's without reaching this page. */
const OVERDUE_MS = 4000;
const BUZZ_MS = 200;

/**
 * An entrant's games, one after another on the event's socket. Each is an ordinary room's page.
 * @param {EventSession} eventSession
 * @param {import('./controls.js').Controls} controls
 * @param {() => void} redraw
 */
export function createGames(eventSession, controls, redraw) {
  const [place, progress] = [h('span'), h('b', { role: 'timer' })];
  const strip = h('p', { class: 'event-strip' }, place, ' ', progress);
  const next = h('p', { class: 'advice' });
  const pause = createPauseButton(eventSession, 'Pause after this game');
  const otherDevice = privateLinkButton('quiet', { event: eventSession.code });
  const withdraw = createWithdrawButton(eventSession, 'Leave the event');
  const summary = h('summary', {}, "Organiser's controls");
  const folded = h('details', { class: 'folded' });
  const panel = h('div', { class: 'stack' });
  /** The game on screen. @type {Session | null} */
  let session = null;
  let life = partOf(eventSession.signal);
  /** A new room's `joined`, until its state has come and there is something to show. @type {Extract<ServerMessage, { type: 'joined' }> | null} */
  let joined = null;
  const resultTimer = new Timer(eventSession.signal);
  /** The view may still name a game that has been shown and left. */
  let lastRoom = '';
  let overdueAt = Infinity;
  eventSession.connection.listen(eventSession.signal, { received, lost });
  repeat(eventSession.signal, TICK_MS, tick);

  /** @param {ServerMessage} message */
  function received(message) {
    if (message.type === 'joined' && message.room !== session?.room) joined = message;
    else if (message.type === 'state' && message.room === joined?.room) open(joined, message);
    else if (message.type === 'left' && session) leave(session.state?.result ? '' : 'Your game has been closed.');
    else session?.received(message);
    if (session?.state?.result && !resultTimer.isSet) resultTimer.set(RESULT_MS, leave);
    if (message.type === 'state' && session) redraw();
  }

  /**
   * @param {ServerMessage} entry
   * @param {ServerMessage & State} state
   */
  function open(entry, state) {
    // Someone whose flag has just fallen may still be tapping.
    const replacesBoard = session?.state?.result?.reason === 'time';
    joined = null;
    close();
    // A dialog would hide a game whose clock is running.
    document.querySelector('dialog')?.close();
    life = partOf(eventSession.signal);
    lastRoom = state.room;
    session = openRoom(life.signal, state.room, { replacesBoard, host: { lead: [strip], panels: [panel] } });
    session.connection = eventSession.connection;
    if (eventSession.view) show(eventSession.view);
    session.received(entry);
    session.received(state);
    scrollTo(0, 0);
    if (bothHaveMoved(state) || state.result) return;
    announce(`Your game has started. You play seat ${session.seat}.`);
    playSound('notice');
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
  }

  /** @param {string} [reason] */
  function leave(reason) {
    close();
    if (reason) notify(reason);
    redraw();
  }

  function close() {
    life.abort();
    resultTimer.clear();
    session = null;
    clearAnnouncements();
  }

  /** Leaves a game that is no longer the reader's, and says whether one is still on screen. */
  function review() {
    const { view, trouble } = eventSession;
    if (!session) return false;
    if (!view?.you) close();
    // The socket is back, and was not led to this room again.
    else if (!trouble && session.trouble && view.you.room !== session.room) {
      if (!session.state?.result) notify('Your game ended while you had no connection.');
      close();
    }
    return Boolean(session);
  }

  /** @param {EventView} view */
  function show(view) {
    const { you } = view;
    if (!you) return;
    setText(place, placeText(view, you));
    setText(next, waitingText(view, you, eventSession.isPaused));
    const card = controls.show(view);
    setChildren(folded, [summary, card]);
    setChildren(panel, [session?.state?.result && next, card && folded, pause.show(), otherDevice, withdraw.show()]);
    tick();
  }

  function tick() {
    fetchOverdueGame();
    if (eventSession.reading) setText(progress, eventSession.view?.format === 'arena' && 'Arena: ', progressText(eventSession.reading));
  }

  /** Entering again on a new socket brings the game in play, whatever kept it from this one. */
  function fetchOverdueGame() {
    const room = eventSession.view?.you?.room;
    const isMissing = room && room !== lastRoom && !joined && !eventSession.trouble;
    overdueAt = isMissing ? Math.min(overdueAt, performance.now() + OVERDUE_MS) : Infinity;
    if (performance.now() >= overdueAt) eventSession.connection.replace();
  }

  /** @param {string} [refused] */
  function lost(refused) {
    joined = null;
    session?.lost(refused);
  }

  return { review, show, roomInPlay: () => session?.state?.status === 'playing' && session.room };
}

/**
 * @param {EventView} view
 * @param {You} you
 */
function placeText({ format, entrants }, { entrant, rank, points, match }) {
  const own = match?.entrants.indexOf(entrant) ?? 0;
  const score = match && `Match ${match.points[own]}–${match.points[1 - own]}${match.games > 2 ? ', on half the clock' : ''}`;
  const place = format !== 'knockout' && `${ordinal(rank)} of ${entrants.toLocaleString('en')} · ${counted(points, 'point')}`;
  return [place, score].filter(Boolean).join(' · ');
}
