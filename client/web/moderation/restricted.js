// What a restricted player is told.
import { openDialog } from '../ui/dialog.js';
import { button, h } from '../ui/dom.js';
/** @import { Restricted } from '../wire.js' */

const TITLE = 'You are restricted';

/** @param {Restricted} restricted */
export function tell(restricted) {
  /** @type {HTMLDialogElement} */
  const dialog = openDialog(TITLE, h('div', { class: 'steps' }, ...explain(restricted), button('Close', () => dialog.close(), 'primary')));
}

/**
 * The card on `/me`.
 * @param {Restricted} restricted
 */
export function restrictedCard(restricted) {
  return h('section', { class: 'card' }, h('h2', {}, TITLE), ...explain(restricted));
}

/** @param {Restricted} restricted */
function explain({ until, by_address: byAddress }) {
  const cause = byAddress
    ? 'The operator has restricted someone on the network where you began, and with them everyone who is new there. It need not be anything that you did.'
    : 'The operator of this site has restricted you.';
  const end = new Date(until).toLocaleString('en', { dateStyle: 'long', timeStyle: 'short' });
  return [
    h('p', {}, cause),
    h('p', {}, `Until ${end}, you get a generated name, and cannot chat, play public games, use quick match or make events.`),
    h('p', {}, 'You can still play friends by link, enter events, watch, and play the computer.'),
  ];
}
