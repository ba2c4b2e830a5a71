// The puzzle of the day. A day is a date in UTC, such as 2027-01-31, so that all the world has the same one at any moment.

const DAY_MS = 86_400_000;
/** The daily puzzles are counted round from this Monday. */
const FIRST_DAY = '1970-01-05';

export function today() {
  return dayAt(Date.now());
}

/**
 * @param {import('./collection.js').Collection} collection
 * @param {string} day
 */
export function puzzleOfDay({ daily }, day) {
  const count = (Date.parse(day) - Date.parse(FIRST_DAY)) / DAY_MS;
  return daily[((count % daily.length) + daily.length) % daily.length];
}

/**
 * Why a text names no day that has a puzzle, if it does not.
 * @param {string} text
 */
export function problemOfDay(text) {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(time) || dayAt(time) !== text) return `the day is no date. It takes the year, month and day, as in day=${today()}`;
  // The sender's clock may be ahead of the reader's.
  return time > Date.now() + DAY_MS ? `the day is ${dayName(text)}, which by this device's date is still to come` : null;
}

/** @param {string} day */
export function dayName(day) {
  return new Date(day).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}

/** The reader's own time of day at which the next puzzle comes. */
export function changeOfDay() {
  return new Date(Date.parse(today()) + DAY_MS).toLocaleTimeString(undefined, { timeStyle: 'short' });
}

/** @param {number} time */
function dayAt(time) {
  return new Date(time).toISOString().slice(0, 10);
}
