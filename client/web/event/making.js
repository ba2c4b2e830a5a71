// What the form for a new event shares with the dialog for the next one.
import { field, h } from '../ui/dom.js';
import { limitLength } from '../ui/forms.js';
import { noteEvent } from './memory.js';

const LONGEST_TITLE = 60;
const MINUTE_MS = 60_000;
const FURTHEST_START_MS = 365 * 24 * 60 * MINUTE_MS;

/** @param {string} value */
export function createTitleField(value) {
  const input = h('input', { id: 'event-name', dir: 'auto', value });
  limitLength(input, LONGEST_TITLE);
  return { input, element: field('Event name', input) };
}

/**
 * A start in the organiser's own time. Left empty, the event waits for them.
 * @param {Date} [date]
 */
export function createStartField(date) {
  const local = date && new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
  const hint = h('p', { class: 'hint', id: 'starts-hint' }, 'Everyone sees it in their own time. Leave it empty to start the event yourself.');
  const input = h('input', { id: 'starts', type: 'datetime-local', value: local ?? null, 'aria-describedby': hint.id });
  const element = field('Starts by itself at', input);
  element.append(hint);

  function problem() {
    const aheadMs = input.value ? new Date(input.value).getTime() - Date.now() : 0;
    if (aheadMs < -MINUTE_MS) return 'That start has passed. Choose a later one, or leave it empty.';
    // A year of more than four digits is no date to a script.
    return aheadMs <= FURTHEST_START_MS ? null : 'A start can be a year ahead at most.';
  }

  return { element, problem, value: () => (input.value ? new Date(input.value).toISOString() : undefined) };
}

/**
 * Goes to an event that has just been made, or gives the reason why it was not.
 * @param {import('../ui/api.js').Answer<{ event: string, token: string }>} answer
 * @param {string} name
 */
export function openMade(answer, name) {
  if (!answer.ok) return answer.message;
  const { event, token } = answer.body;
  const isStored = noteEvent(event, { name, organiser: token, given: true });
  // An address stays in the browser's history, so it carries the token only where storage is blocked.
  location.assign(isStored ? `/e/${event}` : `/e/${event}#organiser=${token}`);
  return null;
}
