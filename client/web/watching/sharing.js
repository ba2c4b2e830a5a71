import { findJoining } from '../online/joining.js';
import { copy } from '../ui/clipboard.js';
import { button, h } from '../ui/dom.js';
import { createEmbedCode } from './embed-code.js';

/**
 * A replay's ways out of this site: its link, pictures of the position on show, and the embed code.
 * @param {AbortSignal} signal
 * @param {string} room
 * @param {number} game
 * @returns {(ply: number) => Element}
 */
export function createSharing(signal, room, game) {
  const joining = findJoining(signal, `/r/${room}/${game}`, () => embedCode.draw());
  const copyLink = button('Copy link', () => copy(joining().url, 'Link'));
  const formats = ['png', 'svg'];
  const links = formats.map((format) => h('a', { class: 'button', download: `connect-four-${room}-${game}.${format}` }, `Download ${format.toUpperCase()}`));
  const embedCode = createEmbedCode(`/embed/${room}/${game}`, joining);
  embedCode.toggle.classList.remove('quiet');
  embedCode.draw();
  const element = h('section', { class: 'card' }, h('h2', {}, 'Share'), h('div', { class: 'row even' }, copyLink, ...links, embedCode.toggle, embedCode.panel));
  return (ply) => {
    links.forEach((link, index) => (link.href = `/api/rooms/${room}/games/${game}/board.${formats[index]}?ply=${ply}`));
    return element;
  };
}
