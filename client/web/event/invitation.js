import { copy } from '../ui/clipboard.js';
import { button, field, h, setChildren, setText } from '../ui/dom.js';
import { localOnlyWarning } from '../ui/qr-code.js';
/** @import { Joining } from './joining.js' */

/** The card with the link, the code and the QR code that entrants need. */
export function createInvitation() {
  const input = h('input', { id: 'event-link', readonly: true, onfocus: (event) => event.target.select() });
  const link = h('div', { class: 'row' }, field('Event link', input), button('Copy', () => copy(input.value, 'Link')));
  const code = h('p', { class: 'code' });
  const aside = h('div', {}, h('p', { class: 'hint' }, 'Scan this, or enter the code on the start page:'), code);
  const ways = h('div', { class: 'ways' });
  const warning = localOnlyWarning('To let others enter');
  const element = h('section', { class: 'card invitation', 'aria-label': 'Invite people' });

  /** @param {Joining} joining */
  function show(joining) {
    if (input.value !== joining.url) input.value = joining.url;
    setText(code, joining.code);
    setChildren(ways, [joining.qr, aside]);
    setChildren(element, [link, ways, joining.localOnly && warning]);
    return element;
  }

  return { show };
}
