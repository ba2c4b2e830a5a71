import { field, h } from '../ui/dom.js';
import { limitLength } from '../ui/forms.js';
import { saveName, savedName } from './memory.js';

const LONGEST_NAME = 24;

/**
 * The field whose value is saved as this browser's name.
 * @param {AbortSignal} signal
 */
export function createNameField(signal) {
  const input = createNameInput(savedName());
  input.addEventListener('input', () => saveName(input.value));
  // After Back, the browser shows what was typed here, though the name may since have been changed or erased.
  addEventListener('pageshow', () => input.value === savedName() || (input.value = savedName()), { signal });
  return field('Your name', input);
}

/** @param {string} value */
export function createNameInput(value) {
  const input = h('input', { id: 'name', value, placeholder: 'Guest', dir: 'auto', autocomplete: 'nickname' });
  limitLength(input, LONGEST_NAME);
  return input;
}
