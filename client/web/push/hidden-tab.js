import { Timer } from '../ui/lifetime.js';
import { fetchDevices } from './device.js';

/** A glance at another tab is no reason to leave. */
const GRACE_MS = 2000;

/**
 * The server sends no notice to a player who has a socket in the room, so a hidden tab gives its
 * socket up, and the connection opens another when it is shown. Absence costs nothing in a patient
 * room, unless it waits in the public list. Any other game could be claimed.
 * @param {import('../online/session.js').Session} session
 * @param {import('../online/commands.js').Commands} commands
 * @returns {() => void} To be called when the room has changed.
 */
export function leaveWhileHidden(session, commands) {
  const timer = new Timer(session.signal);
  document.addEventListener('visibilitychange', review, { signal: session.signal });

  function mayLeave() {
    const { state, seat } = session;
    const isSafe = state?.patient && !(state.public && state.status === 'waiting') && !commands.pendingTurn && !session.afterClosing;
    return document.hidden && seat && session.isLive && isSafe;
  }

  function review() {
    if (!mayLeave()) timer.clear();
    else if (!timer.isSet) timer.set(GRACE_MS, leave);
  }

  async function leave() {
    // A tab on the laptop must not keep the phone from being told.
    const listed = await fetchDevices();
    if (!listed.ok || !listed.body.devices.length || !mayLeave()) return;
    session.connection?.rest();
    session.redraw();
  }

  return review;
}
