// What to call an event's entrants, some of whom have gone.
import { markedName, shownName } from '../game/names.js';
import { h } from '../ui/dom.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { EventRow, EventView } from '../wire.js' */

/** @typedef {ReturnType<typeof rosterOf>} Roster */

const BY_LETTER = new Intl.Collator(undefined, { numeric: true });

/**
 * Italics mark what is not a name, since anyone could type the same words.
 * @param {Pick<EventRow, 'name' | 'bot' | 'erased'>} row
 * @returns {Child[]}
 */
export function entrantName({ name, bot, erased }) {
  return erased ? [h('i', {}, 'Erased entrant')] : markedName(shownName(name), bot);
}

/**
 * Entrants by their number. One who has no row has been removed, unless the rows are only the top of the field.
 * @param {Pick<EventView, 'standings' | 'entrants'>} view
 */
export function rosterOf({ standings, entrants }) {
  const rows = new Map(standings.map((row) => [row.entrant, row]));

  /** @param {number} entrant */
  function name(entrant) {
    const row = rows.get(entrant);
    return row ? entrantName(row) : [h('i', {}, standings.length >= entrants ? 'Removed entrant' : `Entrant ${entrant}`)];
  }

  return { rows, name };
}

/** @param {EventRow[]} rows */
export function byName(rows) {
  return [...rows].sort((one, other) => BY_LETTER.compare(one.name, other.name));
}

/**
 * "Ann, Bob and 3 others".
 * @param {EventRow[]} rows
 * @param {number} most
 * @returns {Child[]}
 */
export function listNames(rows, most) {
  const parts = rows.length > most ? [...rows.slice(0, most - 1).map(entrantName), [`${rows.length - most + 1} others`]] : rows.map(entrantName);
  return parts.flatMap((part, index) => [index > 0 && (index < parts.length - 1 ? ', ' : ' and '), ...part]);
}

/**
 * For a list of choices, which can hold only plain text.
 * @param {Child[]} words
 */
export function plainText(words) {
  return h('span', {}, ...words).textContent ?? '';
}
