import { describeDays } from '../game/wording.js';
import { h, setText } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';
/** @import { TimeControl } from '../wire.js' */
/** @import { Reading } from './reading.js' */

const TICK_MS = 100;
const LOW_MS = 10_000;

/**
 * Both players' clocks, run on from the server's last reading.
 * @param {AbortSignal} signal
 * @param {(seat: number) => number} [lagMs] What to take off a running clock, so that a move made with any time showing arrives in time.
 */
export function createClocks(signal, lagMs = () => 0) {
  const faces = [1, 2].map((seat) => h('span', { class: 'clock', role: 'timer', 'aria-label': `Clock of seat ${seat}` }));
  const timer = new Timer(signal);

  /** @param {Reading} reading */
  function show(reading) {
    const { state: { clock }, timeStands, elapsedMs } = reading;
    timer.clear();
    if (!clock) return [];
    faces.forEach((face, index) => {
      const onMove = clock.running === index + 1;
      const left = Math.max(0, clock.remaining_ms[index] - (onMove ? elapsedMs + lagMs(index + 1) : 0));
      setText(face, formatTime(left));
      face.classList.toggle('running', onMove && !timeStands);
      face.classList.toggle('standing', onMove && timeStands);
      face.classList.toggle('low', left < LOW_MS);
    });
    if (clock.running && !timeStands) timer.set(TICK_MS, () => show(reading));
    return faces;
  }

  return { show };
}

/**
 * "3 min + 2 s", "3 days a move" or "No clock".
 * @param {TimeControl | null | undefined} control
 * @param {number | null} [days]
 */
export function describeClock(control, days) {
  if (!control) return days ? describeDays(days) : 'No clock';
  const { initial_s: initial, increment_s: increment } = control;
  return describeLength(initial) + (increment ? ` + ${increment} s` : '');
}

/** @param {number} seconds */
export function describeLength(seconds) {
  const [minutes, rest] = [Math.floor(seconds / 60), seconds % 60];
  return rest && minutes < 2 ? `${seconds} s` : `${minutes} min${rest ? ` ${rest} s` : ''}`;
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
