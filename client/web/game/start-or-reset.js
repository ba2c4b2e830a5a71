import { button, setText } from '../ui/dom.js';

/**
 * One element for both, so that Reset stands where Start stood and keeps the focus.
 * @param {() => void} onClick
 */
export function createStartOrReset(onClick) {
  const element = button('', onClick);
  return (/** @type {boolean} */ started) => {
    setText(element, started ? 'Reset' : 'Start');
    element.className = started ? '' : 'primary';
    return element;
  };
}
