import { button, h, setChildren } from '../ui/dom.js';
import { sleep } from '../ui/lifetime.js';
import { createInvitation } from './invite.js';
import { createOthersWaiting } from './others-waiting.js';
import { searchLink, wishToJoin } from './search-link.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Listing, State } from '../wire.js' */
/** @import { Session } from './session.js' */

const LOOK_EVERY_MS = 3000;

/**
 * What the host has while seat 2 is free.
 * @param {Session} session
 * @param {() => import('./joining.js').Joining} joining
 */
export function createWaitingRoom(session, joining) {
  const others = createOthersWaiting(session.signal, join);
  const { link, ways, show: showInvitation } = createInvitation({ label: 'Invite link', code: 'room code', isMain: true });
  const invite = h('div', { class: 'card invite' });
  const keeps = h('p', { class: 'hint aside' }, 'This game can take days. Close the tab whenever you like: in this browser, the link brings you back.');
  const secondSeat = button('Take the other seat in this tab', () => session.takeSeat(), 'quiet');
  const secondSeatHint = h('p', { class: 'hint aside' }, 'To try the game alone, play both sides. That uses the invite up.');
  const close = button('Close this room', () => session.close('/'), 'quiet');
  let listed = false;
  let isLooking = false;
  ways.classList.add('card');
  // Closing the sheet rejects the promise.
  if ('share' in navigator) link.append(button('Share', () => navigator.share({ title: 'Play Connect Four with me', url: joining().url }).catch(() => {})));

  /**
   * @param {State} state
   * @param {Element[]} more Panels that follow its own.
   * @returns {Partial<ScreenView>}
   */
  function show(state, more) {
    if (!isLooking) keepLooking();
    if (session.afterClosing) return { status: ['Closing the room…'] };
    if (!joining().isSettled) return {};
    showInvitation(joining());
    setChildren(invite, [link, joining().warning]);
    return { lead: [invite], panels: [listed && others.show(), ways, state.patient && keeps, ...(state.rated ? [] : [secondSeatHint, secondSeat]), close, ...more] };
  }

  async function keepLooking() {
    isLooking = true;
    await sleep(session.signal, LOOK_EVERY_MS);
    if (session.state?.status !== 'waiting') return;
    const isListed = await others.refresh(() => session.room);
    listed = isListed ?? listed;
    session.redraw();
    // A private room is never listed, so its host stops asking until the room changes.
    if (isListed === false) isLooking = false;
    else keepLooking();
  }

  /** @param {Listing} other */
  function join(other) {
    if (session.state) session.close(searchLink(wishToJoin(session.state, other)));
  }

  return { show };
}
