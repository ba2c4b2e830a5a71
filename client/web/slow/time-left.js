// The time for a move in a game of days a move.
import { counted } from '../game/wording.js';
import { formatSeconds } from '../online/clocks.js';
import { h, setText } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';
/** @import { Reading } from '../online/reading.js' */

const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;
/** @type {[string, number][]} */
const UNITS = [['day', DAY_MS], ['hour', HOUR_MS], ['minute', 60_000], ['second', 1000]];
const TICK_MS = 500;

/**
 * "2 days 23 hours", "5 hours 3 minutes" or "40 seconds". It never says more than there is.
 * @param {number} ms
 */
export function inWords(ms) {
  return largestParts(ms).map(([count, unit]) => counted(count, unit)).join(' ');
}

/**
 * The faces for both seats' cards. The side that is not to move shows what it will have.
 * @param {AbortSignal} signal
 */
export function createDayClocks(signal) {
  const faces = [1, 2].map(() => h('span', { class: 'clock', role: 'timer' }));
  const timer = new Timer(signal);

  /** @param {Reading} reading */
  function show(reading) {
    const { state: { days, move_by: moveBy, status }, timeStands, elapsedMs } = reading;
    timer.clear();
    if (!days || status !== 'playing') return [];
    faces.forEach((face, index) => {
      const onMove = moveBy?.seat === index + 1;
      const left = onMove ? Math.max(0, moveBy.in_ms - elapsedMs) : days * DAY_MS;
      setText(face, h('small', {}, inShort(left)));
      face.setAttribute('aria-label', `Seat ${index + 1} has ${inWords(left)} for a move`);
      face.classList.toggle('running', onMove && !timeStands);
      face.classList.toggle('standing', onMove && timeStands);
      face.classList.toggle('low', left < HOUR_MS);
    });
    if (moveBy && !timeStands) timer.set(TICK_MS, () => show(reading));
    return faces;
  }

  return { show };
}

/**
 * "2d 23h", "5h" or "59:03", since a card on a phone must still have room for its name.
 * @param {number} ms
 */
function inShort(ms) {
  if (ms < HOUR_MS) return formatSeconds(Math.floor(ms / 1000));
  return largestParts(ms - (ms % HOUR_MS)).map(([count, unit]) => count + unit[0]).join(' ');
}

/**
 * The largest unit of which there is one and, from an hour up, the next.
 * @param {number} ms
 * @returns {[number, string][]}
 */
function largestParts(ms) {
  const index = UNITS.findIndex(([, length]) => Math.max(ms, 1000) >= length);
  const [unit, length] = UNITS[index];
  const rest = ms >= HOUR_MS ? Math.floor((ms % length) / UNITS[index + 1][1]) : 0;
  const first = /** @type {[number, string]} */ ([Math.floor(ms / length), unit]);
  return rest ? [first, [rest, UNITS[index + 1][0]]] : [first];
}
