import { button, h } from '../ui/dom.js';
import { createOthersWaiting } from './others-waiting.js';
import { searchLink, wishToJoin } from './search-link.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Listing, State } from '../wire.js' */
/** @import { Session } from './session.js' */

const LOOK_EVERY_MS = 3000;

/**
 * What the host has while seat 2 is free.
 * @param {Session} session
 * @param {ReturnType<typeof import('./invite.js').createLinks>} links
 * @param {() => void} redraw
 */
export function createWaitingRoom(session, links, redraw) {
  const others = createOthersWaiting(join);
  const keeps = h('p', { class: 'hint aside' }, 'With no clock, this game can take days. Close the tab whenever you like: the link brings you back.');
  const secondSeat = button('Take the other seat in this tab', () => session.takeSeat(), 'quiet');
  const secondSeatHint = h('p', { class: 'hint aside' }, 'To try the game alone, play both sides. That uses the invite up.');
  const close = button('Close this room', async () => (await session.close()) && location.replace('/'), 'quiet');
  let listed = false;
  let timer = 0;

  /**
   * @param {State} state
   * @returns {Partial<ScreenView>}
   */
  function show(state) {
    timer ||= setTimeout(look, LOOK_EVERY_MS);
    if (!links.known()) return {};
    const audience = links.showAudience(state);
    return {
      lead: [links.invite],
      panels: [listed && others.show(), links.ways, state.patient && keeps, secondSeatHint, secondSeat, close, audience],
    };
  }

  async function look() {
    if (session.state?.status !== 'waiting') return;
    const isListed = await others.refresh(() => session.room);
    listed = isListed ?? listed;
    redraw();
    // A private room is never listed, so its host stops asking until the room changes.
    timer = isListed === false ? 0 : setTimeout(look, LOOK_EVERY_MS);
  }

  /** @param {Listing} other */
  async function join(other) {
    const own = session.state;
    if (own && (await session.close())) location.replace(searchLink(wishToJoin(own, other)));
  }

  return { show };
}
