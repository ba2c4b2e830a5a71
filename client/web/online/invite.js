import { ask } from '../ui/api.js';
import { copy } from '../ui/clipboard.js';
import { button, field, h, setChildren, setText } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { reportLimit } from '../ui/notices.js';
import { localOnlyWarning, qrCode } from '../ui/qr-code.js';
import { createEmbedCode } from '../watching/embed-code.js';

const ASK_AGAIN_MS = 3000;
/** After this long without the server's word, the page's own address serves as the invite. */
const PATIENCE_MS = 3000;

/**
 * The links to a room: the host's invite, and the watch link and embed code with the count of spectators.
 * @param {string} room
 * @param {() => void} onKnown Called once the invite can be shown.
 */
export function createLinks(room, onKnown) {
  const input = h('input', { id: 'invite', readonly: true, onfocus: (event) => event.target.select() });
  const share = 'share' in navigator && button('Share', openShareSheet);
  const code = h('p', { class: 'code' }, room.replace(/..../, '$& '));
  const ways = h('div', { class: 'card ways' });
  const aside = h('div', {}, h('p', { class: 'hint' }, 'Scan this, or enter the room code on the start page:'), code);
  const copyButton = button('Copy', () => copy(input.value, 'Link'), 'primary');
  const invite = h('div', { class: 'card invite' }, h('div', { class: 'row' }, field('Invite link', input), copyButton, share));

  const eye = icon('eye');
  const viewers = h('span');
  const watchLink = h('a', { class: 'button quiet', onclick: copyWatchLink, title: 'Copy the watch link' }, 'Watch link');
  const audience = h('div', { class: 'audience' });
  const embedCode = createEmbedCode(`/embed/${room}`);

  ways.append(aside);
  setUrl(`${location.origin}/r/${room}`);
  let known = false;
  /** @type {Promise<void> | undefined} */
  let asking;

  /** The server is asked only once a link is wanted. An event's games show none. */
  function isKnown() {
    asking ??= Promise.race([fetchInvite(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]).then(() => {
      known = true;
      onKnown();
    });
    return known;
  }

  /** The server knows an address that other machines can reach, where this page's may not be one. */
  async function fetchInvite() {
    /** @type {import('../ui/api.js').Answer<import('../ui/qr-code.js').DrawnLink>} */
    const answer = await ask(`/invite/${room}?origin=${encodeURIComponent(location.origin)}`);
    reportLimit(answer);
    if (answer.ok) {
      setUrl(answer.body.url);
      setChildren(ways, [qrCode(answer.body.qr, 'the invite'), aside]);
      if (answer.body.local_only) invite.append(localOnlyWarning('To invite others'));
    } else if (!answer.missing) setTimeout(fetchInvite, ASK_AGAIN_MS);
  }

  /** @param {string} url */
  function setUrl(url) {
    input.value = url;
    watchLink.href = `${url}?watch`;
    embedCode.setOrigin(new URL(url).origin);
  }

  /** @param {MouseEvent} event */
  function copyWatchLink(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    copy(watchLink.href, 'Watch link');
  }

  function openShareSheet() {
    // Closing the sheet rejects the promise.
    navigator.share({ title: 'Play Connect Four with me', url: input.value }).catch(() => {});
  }

  /**
   * Each link holds the room's code, with which anyone could take a seat that is still free.
   * @param {import('../wire.js').State} state
   */
  function showAudience({ spectators, status }) {
    isKnown();
    setChildren(audience, [eye, viewers, ...(status === 'waiting' ? [] : [watchLink, embedCode.toggle, embedCode.panel])]);
    setText(viewers, `${spectators.toLocaleString('en')} watching`);
    return audience;
  }

  return { known: isKnown, invite, ways, showAudience };
}
