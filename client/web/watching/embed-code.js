import { copy } from '../ui/clipboard.js';
import { button, field, h, setChildren } from '../ui/dom.js';
import { readOnlyInput } from '../ui/forms.js';
/** @import { Joining } from '../online/joining.js' */

/**
 * The HTML that shows a game on another site, in a panel that is empty until its toggle is pressed.
 * @param {string} path Such as `/embed/p4wq7zhn`.
 * @param {() => Joining} joining It knows where other machines reach this server.
 */
export function createEmbedCode(path, joining) {
  const input = readOnlyInput('embed-code');
  const row = h('div', { class: 'row' }, field('Embed code', input), button('Copy code', () => copy(input.value, 'Embed code')));
  const insecure = h('p', { class: 'error' }, 'A site on HTTPS, as most are, will not show a frame from this http:// address.');
  const toggle = h('button', { class: 'quiet', 'aria-expanded': 'false', 'data-harmless': true, onclick: unfold }, 'Embed');
  const panel = h('div', { class: 'embed-code' });
  let isOpen = false;

  function unfold() {
    isOpen = !isOpen;
    toggle.setAttribute('aria-expanded', String(isOpen));
    draw();
  }

  function draw() {
    const { origin, protocol } = new URL(joining().url);
    const html = `<iframe src="${origin}${path}" title="Connect Four" width="400" height="500" style="max-width: 100%; border: 0; color-scheme: light"></iframe>`;
    if (input.value !== html) input.value = html;
    setChildren(panel, isOpen ? [row, protocol === 'http:' && insecure, joining().warning] : []);
  }

  return { toggle, panel, draw };
}
