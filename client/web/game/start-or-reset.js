import { button, setText } from '../ui/dom.js';

/**
 * One element for both, so that Reset stands where Start stood and keeps the focus.
 * @param {() => void} onClick
 * @param {{ undoable?: boolean }} [options] If a Reset can be undone, a quick second click counts.
 */
export function createStartOrReset(onClick, { undoable = false } = {}) {
  const element = button('', onClick);
  element.toggleAttribute('data-harmless', undoable);
  return (/** @type {boolean} */ started) => {
    const text = started ? 'Reset' : 'Start';
    setText(element, text);
    element.dataset.meaning = text;
    element.className = started ? '' : 'primary';
    return element;
  };
}
