import { copy } from '../ui/clipboard.js';
import { button, field, h, setChildren, setText } from '../ui/dom.js';
import { readOnlyInput } from '../ui/forms.js';
/** @import { Joining } from './joining.js' */

/**
 * The two parts of an invitation: the link with its Copy button, and the QR code beside the code.
 * @param {{ label: string, code: string, isMain?: boolean }} words What the link and the code are called, and whether copying is the page's main action.
 */
export function createInvitation(words) {
  const input = readOnlyInput('invite');
  const link = h('div', { class: 'row' }, field(words.label, input), button('Copy', () => copy(input.value, 'Link'), words.isMain ? 'primary' : null));
  const code = h('p', { class: 'code' });
  const aside = h('div', {}, h('p', { class: 'hint' }, `Scan this, or enter the ${words.code} on the start page:`), code);
  const ways = h('div', { class: 'ways' });

  /** @param {Joining} joining */
  function show(joining) {
    if (input.value !== joining.url) input.value = joining.url;
    setText(code, joining.code);
    setChildren(ways, [joining.qr, aside]);
  }

  return { link, ways, show };
}
