import { copy } from '../ui/clipboard.js';
import { button, field, h } from '../ui/dom.js';
import { readOnlyInput } from '../ui/forms.js';

/**
 * The HTML that shows a game on another site, in a panel that is empty until its toggle is pressed.
 * @param {string} path Such as `/embed/p4wq7zhn`.
 */
export function createEmbedCode(path) {
  const input = readOnlyInput('embed-code');
  const row = h('div', { class: 'row' }, field('Embed code', input), button('Copy code', () => copy(input.value, 'Embed code')));
  const toggle = h('button', { class: 'quiet', 'aria-expanded': 'false', 'data-harmless': true, onclick: unfold }, 'Embed');
  const panel = h('div', { class: 'embed-code' });
  setOrigin(location.origin);

  function unfold() {
    if (row.isConnected) row.remove();
    else panel.append(row);
    toggle.setAttribute('aria-expanded', String(row.isConnected));
  }

  /** @param {string} origin Where other machines reach this server. */
  function setOrigin(origin) {
    const html = `<iframe src="${origin}${path}" title="Connect Four" width="400" height="500" style="border: 0; color-scheme: light"></iframe>`;
    if (input.value !== html) input.value = html;
  }

  return { toggle, panel, setOrigin };
}
