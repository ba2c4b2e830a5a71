import { field, h } from '../ui/dom.js';
import { saveName, savedName } from './memory.js';

const LONGEST_NAME = 24;

/** The field whose value is saved as this browser's name. */
export function createNameField() {
  const input = createNameInput(savedName());
  input.addEventListener('input', () => saveName(input.value));
  // After Back, the browser shows what was typed here, though the name may since have been changed or erased.
  addEventListener('pageshow', () => input.value === savedName() || (input.value = savedName()));
  return field('Your name', input);
}

/** @param {string} value */
export function createNameInput(value) {
  const input = h('input', { id: 'name', value, placeholder: 'Guest', dir: 'auto', autocomplete: 'nickname' });
  limitLength(input, LONGEST_NAME);
  return input;
}

/**
 * Counts characters as the server does; `maxlength` would count an emoji twice.
 * @param {HTMLInputElement} input
 * @param {number} limit
 */
export function limitLength(input, limit) {
  input.addEventListener('input', () => {
    const characters = [...input.value.trimStart()];
    if (characters.length > limit) input.value = characters.slice(0, limit).join('');
  });
}
