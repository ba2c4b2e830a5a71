import { createGameList } from '../online/game-list.js';
import { publicGame } from '../online/listing.js';
import { h, mount } from '../ui/dom.js';
import { createFeatured } from '../watching/featured.js';
import { createCodeForm } from './code-form.js';
import { createOwnGames } from './own-games.js';
/** @import { Listing } from '../wire.js' */

/**
 * What the start page shows until a search or a room takes its place.
 * @param {Element} playForm
 * @param {import('../online/connection.js').Connection} connection
 */
export function createHome(playForm, connection) {
  const pitch = h('h1', {}, 'Four in a row wins.');
  const featured = createFeatured(connection, pitch);
  const lobby = createGameList('Public games');
  const codeForm = createCodeForm();
  const ownGames = createOwnGames(codeForm, () => listed && drawLobby(listed));
  const organise = h('a', { class: 'button', href: '/organise' }, 'Run an event for a class or club');
  const footer = h('footer', {}, h('a', { class: 'button quiet', href: '/me' }, 'Your page'), h('a', { class: 'button quiet', href: '/knight' }, 'The knight board'));
  const element = h(
    'div',
    { class: 'start' },
    h('div', { class: 'pitch' }, pitch, h('p', {}, 'Share a link and play. No account, nothing to install.')),
    h('div', { class: 'emblem' }, ...[1, 2, 3, 4].map(() => h('div', {}, h('div', { class: 'disc seat-1' })))),
    playForm,
    h('div', { class: 'others' }, codeForm, organise, featured.element, lobby.element),
  );
  /** @type {Listing[] | null} */
  let listed = null;
  lobby.show([], 'Looking for games…');

  function show() {
    mount(element);
    document.body.append(footer);
    document.title = 'Connect Four';
    ownGames.refresh();
  }

  function hide() {
    footer.remove();
    featured.showLobby(null);
    scrollTo(0, 0);
  }

  /** @param {Listing[] | null} rooms Null while the server cannot be reached. */
  function showLobby(rooms, why = 'The server cannot be reached.') {
    featured.showLobby(element.isConnected ? rooms : null);
    listed = rooms;
    if (rooms) drawLobby(rooms);
    else lobby.show([], `${why} You can still play the computer, or on one device.`);
  }

  /** @param {Listing[]} rooms */
  function drawLobby(rooms) {
    lobby.show(rooms.map(publicGame), 'None right now. Choose Anyone, and the next player to come will meet you.');
  }

  return { show, hide, showLobby, feed: featured.feed };
}
