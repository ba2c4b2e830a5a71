import { h } from './dom.js';

/**
 * Opens a modal dialog, which leaves the document when it is closed.
 * @param {string} title
 * @param {import('./dom.js').Child[]} content
 */
export function openDialog(title, ...content) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { 'aria-labelledby': 'dialog-title', onclose: () => dialog.remove() },
    h('h2', { id: 'dialog-title', tabindex: -1, autofocus: true }, title),
    ...content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
