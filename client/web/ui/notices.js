// Passing messages: spoken ones for screen readers, and written ones at the top of the window.
import { h, setText } from './dom.js';

/** For a module that is loaded on demand, and has not come. */
export const NOT_LOADED = 'A part of this page has not loaded. Reload it.';

const NOTICE_MS = 5000;
const SPOKEN_LINES_KEPT = 4;

const spoken = h('div', { class: 'spoken unseen', 'aria-live': 'polite' });
const written = h('div', { class: 'notices', 'aria-live': 'assertive' });
const passing = h('p', { class: 'passing' });
const lasting = h('p', { class: 'trouble' });
document.body.append(h('aside', { 'aria-label': 'Notices' }, spoken, written));

let timer = 0;

/**
 * Tells a screen reader what others can see.
 * @param {import('./dom.js').Child[]} words
 */
export function announce(...words) {
  spoken.append(h('p', {}, ...words));
  if (spoken.children.length > SPOKEN_LINES_KEPT) spoken.firstChild?.remove();
}

/** A screen reader can go back over what was announced, which may name someone who has gone. */
export function clearAnnouncements() {
  spoken.replaceChildren();
}

/**
 * Shows a message for a few seconds.
 * @param {string | Node} text
 */
export function notify(text) {
  passing.replaceChildren(text);
  written.prepend(passing);
  clearTimeout(timer);
  timer = setTimeout(() => passing.remove(), NOTICE_MS);
}

/**
 * For what a page asks by itself. It can do without the answer, but a limit's refusal is always shown.
 * @param {{ ok?: boolean, message?: string, retry_after_ms?: number | null } | undefined} answer
 */
export function reportLimit(answer) {
  if (answer?.retry_after_ms && answer.message) notify(answer.message);
}

/**
 * Shows a problem until it is replaced, or cleared with null.
 * @param {string | null} text
 */
export function showTrouble(text) {
  if (!text) return lasting.remove();
  setText(lasting, text);
  if (!lasting.isConnected) written.append(lasting);
}

/**
 * In a small window a passing notice lies over the status line. Set on the body, this would restyle the whole page.
 * @param {number} px
 */
export function noteStatusTop(px) {
  passing.style.setProperty('--status-top', `${px}px`);
}
