import { h, setText } from '../ui/dom.js';
/** @import { ClockState, TimeControl } from '../wire.js' */

const TICK_MS = 100;
const LOW_MS = 10_000;

/** Both players' clocks, run on from the server's last reading. */
export function createClocks() {
  const faces = [1, 2].map((seat) => h('span', { class: 'clock', role: 'timer', 'aria-label': `Clock of seat ${seat}` }));
  let timer = 0;

  /**
   * @param {ClockState | null | undefined} clock
   * @param {number} readAt The value of `performance.now()` when it arrived.
   */
  function show(clock, readAt) {
    clearTimeout(timer);
    if (!clock) return [];
    faces.forEach((face, index) => {
      const running = clock.running === index + 1;
      const left = Math.max(0, clock.remaining_ms[index] - (running ? performance.now() - readAt : 0));
      setText(face, formatTime(left));
      face.classList.toggle('running', running);
      face.classList.toggle('low', left < LOW_MS);
    });
    if (clock.running) timer = setTimeout(() => show(clock, readAt), TICK_MS);
    return faces;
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
function formatTime(ms) {
  if (ms < LOW_MS) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  return new Date(ms).toISOString().slice(11, 19).replace(/^(00:0?|0)/, '');
}
