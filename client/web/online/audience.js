import { copy } from '../ui/clipboard.js';
import { h, setChildren, setText } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { createEmbedCode } from '../watching/embed-code.js';

/**
 * The count of a room's spectators, with its watch link and its embed code.
 * @param {string} room
 * @param {() => import('./joining.js').Joining} joining
 */
export function createAudience(room, joining) {
  const [eye, viewers] = [icon('eye'), h('span')];
  const watchLink = h('a', { class: 'button quiet', onclick: copyWatchLink, title: 'Copy the watch link' }, 'Watch link');
  const embedCode = createEmbedCode(`/embed/${room}`, joining);
  const element = h('div', { class: 'audience' });

  /** @param {MouseEvent} event */
  function copyWatchLink(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    copy(watchLink.href, 'Watch link');
  }

  return (/** @type {import('../wire.js').State} */ { spectators, status }) => {
    watchLink.href = `${joining().url}?watch`;
    if (status !== 'waiting') embedCode.draw();
    // Each link holds the room's code, with which anyone could take a seat that is still free.
    setChildren(element, [eye, viewers, ...(status === 'waiting' ? [] : [watchLink, embedCode.toggle, embedCode.panel])]);
    setText(viewers, `${spectators.toLocaleString('en')} watching`);
    return element;
  };
}
