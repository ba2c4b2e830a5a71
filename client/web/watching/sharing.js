import { h } from '../ui/dom.js';
import { createEmbedCode } from './embed-code.js';

/**
 * A replay's ways out of this site: pictures of the position on show, and the embed code.
 * @param {string} room
 * @param {number} game
 * @returns {(ply: number) => Element}
 */
export function createSharing(room, game) {
  const formats = ['png', 'svg'];
  const links = formats.map((format) => h('a', { class: 'button', download: `connect-four-${room}-${game}.${format}` }, `Download ${format.toUpperCase()}`));
  const { toggle, panel } = createEmbedCode(`/embed/${room}/${game}`);
  toggle.classList.remove('quiet');
  const element = h('section', { class: 'card' }, h('h2', {}, 'Share'), h('div', { class: 'row even' }, ...links, toggle, panel));
  return (ply) => {
    links.forEach((link, index) => (link.href = `/api/rooms/${room}/games/${game}/board.${formats[index]}?ply=${ply}`));
    return element;
  };
}
