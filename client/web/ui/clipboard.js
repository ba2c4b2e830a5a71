import { h } from './dom.js';
import { notify } from './notices.js';

/**
 * Copies `text` and says whether that worked.
 * @param {string} text
 * @param {string} what Its name in the notice, such as "Link".
 */
export async function copy(text, what) {
  const copied = navigator.clipboard
    ? await navigator.clipboard.writeText(text).then(() => true, () => copySelection(text))
    : copySelection(text);
  notify(copied ? `${what} copied.` : `This browser would not copy it: ${text}`);
  return copied;
}

/**
 * The only way on plain http, which has no clipboard API.
 * @param {string} text
 */
function copySelection(text) {
  const focused = document.activeElement;
  const source = h('textarea', { class: 'unseen', readonly: true }, text);
  // Nothing outside an open dialog can be selected.
  (document.querySelector('dialog[open]') ?? document.body).append(source);
  source.select();
  const copied = document.execCommand('copy');
  source.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}
