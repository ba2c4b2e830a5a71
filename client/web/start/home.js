import { createGameList } from '../online/game-list.js';
import { publicGame } from '../online/listing.js';
import { h, mount } from '../ui/dom.js';
import { createCodeForm } from './code-form.js';
import { createOwnGames } from './own-games.js';
/** @import { Listing } from '../wire.js' */

/**
 * What the start page shows until a search or a room takes its place.
 * @param {Element} playForm
 */
export function createHome(playForm) {
  const lobby = createGameList('Public games');
  const ownGames = createOwnGames(lobby.element);
  const footer = h('footer', {}, h('a', { class: 'button quiet', href: '/knight' }, 'The knight board'));
  const element = h(
    'div',
    { class: 'start' },
    h('div', { class: 'pitch' }, h('h1', {}, 'Four in a row wins.'), h('p', {}, 'Share a link and play. No account, nothing to install.')),
    h('div', { class: 'emblem' }, ...[1, 2, 3, 4].map(() => h('div', {}, h('div', { class: 'disc seat-1' })))),
    playForm,
    h('div', { class: 'others' }, createCodeForm(), lobby.element),
  );
  lobby.show([], 'Looking for games…');

  function show() {
    mount(element);
    document.body.append(footer);
    document.title = 'Connect Four';
    ownGames.refresh();
  }

  function hide() {
    footer.remove();
    scrollTo(0, 0);
  }

  /** @param {Listing[] | null} rooms Null while the server cannot be reached. */
  function showLobby(rooms) {
    if (rooms) lobby.show(rooms.map(publicGame), 'None right now. Choose Anyone, and the next player to come will meet you.');
    else lobby.show([], 'The server cannot be reached. You can still play the computer, or on one device.');
  }

  return { show, hide, showLobby };
}
