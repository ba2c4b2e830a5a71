import { ask } from '../ui/api.js';
import { h, setText } from '../ui/dom.js';
import { reportLimit } from '../ui/notices.js';
/** @import { TimeControl } from '../wire.js' */
/** @import { Session } from './session.js' */

const TICK_MS = 100;
const LOW_MS = 10_000;
const ASK_AGAIN_MS = 5000;

/**
 * Both players' clocks, run on from the server's last reading.
 * @param {Pick<Session, 'state' | 'seat' | 'timeStands' | 'elapsedMs' | 'roundTripMs'>} session
 */
export function createClocks(session) {
  const faces = [1, 2].map((seat) => h('span', { class: 'clock', role: 'timer', 'aria-label': `Clock of seat ${seat}` }));
  let timer = 0;
  /** How much of a round trip the server gives back. Until it has said, the page counts on none. */
  let creditMs = 0;
  let asked = false;

  function show() {
    clearTimeout(timer);
    const clock = session.state?.clock;
    if (!clock) return [];
    if (session.seat && !asked) askForCredit();
    faces.forEach((face, index) => {
      const onMove = clock.running === index + 1;
      const left = Math.max(0, clock.remaining_ms[index] - (onMove ? spentMs(clock.running === session.seat) : 0));
      setText(face, formatTime(left));
      face.classList.toggle('running', onMove && !session.timeStands);
      face.classList.toggle('standing', onMove && session.timeStands);
      face.classList.toggle('low', left < LOW_MS);
    });
    if (clock.running && !session.timeStands) timer = setTimeout(show, TICK_MS);
    return faces;
  }

  /**
   * The reader's own clock leaves out the part of the round trip that the server will charge, so
   * that a move made with any time showing arrives in time.
   * @param {boolean} own
   */
  function spentMs(own) {
    return session.elapsedMs + (own ? Math.max(0, session.roundTripMs - creditMs) : 0);
  }

  async function askForCredit() {
    asked = true;
    /** @type {import('../ui/api.js').Answer<import('../wire.js').ServerInfo>} */
    const answer = await ask('/api/server');
    reportLimit(answer);
    if (answer.ok) creditMs = answer.body.max_lag_ms;
    else if (!answer.missing) setTimeout(askForCredit, ASK_AGAIN_MS);
  }

  return { show };
}

/**
 * "3 min + 2 s", or "No clock".
 * @param {TimeControl | null | undefined} control
 */
export function describeClock(control) {
  if (!control) return 'No clock';
  const { initial_s: initial, increment_s: increment } = control;
  return (initial % 60 ? `${initial} s` : `${initial / 60} min`) + (increment ? ` + ${increment} s` : '');
}

/**
 * "1:02:03", "2:03" or, when time is low, "0:03.4".
 * @param {number} ms
 */
export function formatTime(ms) {
  if (ms < LOW_MS) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  return formatSeconds(Math.floor(ms / 1000));
}

/** @param {number} seconds */
export function formatSeconds(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => String(Math.floor(part)).padStart(2, '0'));
  return parts.join(':').replace(/^(00:0?|0)/, '');
}

/**
 * @param {number | null | undefined} waitMs
 * @param {number} elapsedMs
 */
export function secondsLeft(waitMs, elapsedMs) {
  return Math.max(0, Math.ceil(((waitMs ?? 0) - elapsedMs) / 1000));
}
