// What stands in place of an event that is no more, on its own page and at any link to it.
import { isKeyInUse } from '../online/memory.js';
import { h, mount } from '../ui/dom.js';
import { load, save } from '../ui/storage.js';

/** @typedef {{ event?: string, how?: string, series?: string | null }} Deletion */

/**
 * The server cannot tell a deleted event from a mistyped code, so the tab that saw it go remembers.
 * @param {Deletion} deletion
 */
export function noteDeletion(deletion) {
  save('deletedEvent', deletion, 'sessionStorage');
}

/** @returns {Deletion} */
export function lastDeletion() {
  return load('deletedEvent', {}, 'sessionStorage');
}

/**
 * @param {string} [how]
 * @param {string | null} [series] The code of its season, if it had one.
 */
export function showGone(how = 'has been deleted, or has expired', series = '') {
  const title = h('h1', { tabindex: -1 }, `This event ${how}`);
  const ways = [
    series && [`/e/${series}`, 'Go to the current event'],
    series && [`/e/${series}?series`, "The season's table"],
    isKeyInUse() && ['/me', 'Your games'],
    ['/', 'Start a new game'],
  ].flatMap((way) => (way ? [way] : []));
  const links = ways.map(([href, text], index) => h('a', { class: index ? 'button' : 'button primary', href }, text));
  document.querySelector('dialog')?.close();
  mount(h('div', { class: 'message' }, title, h('p', { role: 'status' }, 'Its page and its standings are gone.'), ...links));
  title.focus();
}
