// The events that this browser runs or has entered.
import { load, save } from '../ui/storage.js';

/**
 * @typedef {object} KnownEvent
 * @property {string} event
 * @property {string} [name]
 * @property {string} [organiser] The organiser's token.
 * @property {boolean} [given] Whether the server has been told whose that token is.
 * @property {string} [entrant] The entrant's token.
 */

const EVENTS_KEPT = 100;

/** Newest first. */
export function knownEvents() {
  return load('events', /** @type {KnownEvent[]} */ ([])).filter((known) => typeof known?.event === 'string');
}

/**
 * @param {string} event
 * @returns {KnownEvent}
 */
export function knownOf(event) {
  return knownEvents().find((known) => known.event === event) ?? { event };
}

/**
 * An event is kept for as long as one of its tokens is.
 * @param {string} event
 * @param {Omit<KnownEvent, 'event'>} facts
 * @returns {boolean} Whether the next page will find them.
 */
export function noteEvent(event, facts) {
  const known = { ...knownOf(event), ...facts };
  const others = knownEvents().filter((other) => other.event !== event);
  return save('events', (known.organiser || known.entrant ? [known, ...others] : others).slice(0, EVENTS_KEPT));
}

/** @param {string} event */
export function forgetEvent(event) {
  noteEvent(event, { organiser: undefined, entrant: undefined });
}
