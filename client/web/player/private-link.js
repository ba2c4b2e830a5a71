// A link that carries a secret to another device. The secret is in the fragment, which a browser sends to no server.
import { noteKeyInUse } from '../online/memory.js';
import { ask } from '../ui/api.js';
import { keepAsking } from '../ui/background.js';
import { copy } from '../ui/clipboard.js';
import { openDialog } from '../ui/dialog.js';
import { button, field, h, setChildren, setText } from '../ui/dom.js';
import { errorLine, readOnlyInput } from '../ui/forms.js';
import { localOnlyWarning, qrCode } from '../ui/qr-code.js';
import { playerKey } from './key.js';
import { giveKeylessSeats } from './migration.js';

const TITLE = 'Continue on another device';

/**
 * @param {string | null} className
 * @param {{ room: string } | { event: string }} [next] Where the other device goes once it has the key.
 */
export function privateLinkButton(className, next) {
  function show() {
    // The other device may now play under this key.
    noteKeyInUse();
    giveKeylessSeats(playerKey());
    showPrivateLink(`/me#${new URLSearchParams({ key: playerKey(), ...next })}`, {
      title: TITLE,
      allows: 'play as you, see your games and erase them',
      recovers: 'your games if this browser forgets them',
    });
  }

  return button(TITLE, show, className);
}

/**
 * @param {string} path With the secret in its fragment.
 * @param {{ title: string, allows: string, recovers: string }} words
 */
export async function showPrivateLink(path, { title, allows, recovers }) {
  const input = Object.assign(readOnlyInput('private-link'), { value: location.origin + path });
  const picture = h('div', { class: 'scan' }, h('p', { class: 'hint' }, 'Drawing the QR code…'));
  const copyButton = button('Copy the private link', copyLink, 'primary');
  const dialog = openDialog(
    title,
    h(
      'div',
      { class: 'steps' },
      h('p', {}, h('b', {}, 'This link is private.'), ` Whoever has it can ${allows}. It is not an invite.`),
      picture,
      field('Private link', input),
      h('p', { class: 'hint' }, `Scan it or open it on your other device. Keep a copy somewhere safe: it is the only way to recover ${recovers}.`),
      copyButton,
      button('Close', () => dialog.close()),
    ),
  );

  const asking = new AbortController();
  dialog.addEventListener('close', () => asking.abort());
  const lacking = (/** @type {{ message: string }} */ { message }) => setChildren(picture, [errorLine(`There is no QR code. ${message}`)]);
  /** @type {import('../ui/api.js').Answer<import('../ui/qr-code.js').DrawnLink>} */
  const answer = await keepAsking(asking.signal, () => ask('/qr', { method: 'POST', json: { origin: location.origin, path } }), lacking);
  if (!answer.ok) return lacking(answer);
  input.value = answer.body.url;
  setChildren(picture, [qrCode(answer.body.qr, 'the private link'), answer.body.local_only && localOnlyWarning()]);

  async function copyLink() {
    // The page's notices lie behind the dialog.
    if (await copy(input.value, 'Private link')) setText(copyButton, 'Copied');
    else input.focus();
  }
}
