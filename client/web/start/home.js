import { createGameList } from '../online/game-list.js';
import { publicGame } from '../online/listing.js';
import { h, mount } from '../ui/dom.js';
import { isKept } from '../ui/offline-copy.js';
import { setTitle } from '../ui/title.js';
import { createCodeForm } from './code-form.js';
import { showOwnGames } from './own-games.js';
/** @import { Listing } from '../wire.js' */

/**
 * What the start page shows until a search or a room takes its place.
 * @param {AbortSignal} signal
 * @param {Element} playForm
 * @param {import('../online/connection.js').Connection} connection
 */
export function showHome(signal, playForm, connection) {
  const pitch = h('h1', {}, 'Four in a row wins.');
  /** @type {Promise<((rooms: Listing[] | null) => void) | undefined> | undefined} */
  let featured;
  const lobby = createGameList('Public games');
  const codeForm = createCodeForm();
  const organise = h('a', { class: 'button', href: '/organise' }, 'Run an event for a class or club');
  const links = h('div', {}, h('a', { class: 'button quiet', href: '/me' }, 'Your page'), h('a', { class: 'button quiet', href: '/puzzles' }, 'Puzzles'), h('a', { class: 'button quiet', href: '/leaders' }, 'Leaderboards'), h('a', { class: 'button quiet', href: '/knight' }, "The knight board: a chess knight's moves"));
  const element = h(
    'div',
    { class: 'start' },
    h('div', { class: 'pitch' }, pitch, h('p', {}, 'Share a link and play. No account, nothing to install.')),
    h('div', { class: 'emblem' }, ...[1, 2, 3, 4].map(() => h('div', {}, h('div', { class: 'disc seat-1' })))),
    playForm,
    h('div', { class: 'others' }, codeForm, organise, lobby.element),
  );
  /** @type {Listing[] | null} */
  let listed = null;
  lobby.show([], 'Looking for games…');
  mount(element);
  document.querySelector('footer')?.prepend(links);
  setTitle();
  showOwnGames(signal, codeForm, drawLobby);
  connection.listen(signal, { received, lost });
  signal.addEventListener('abort', () => {
    // The form outlives this view, and would keep all of it in memory.
    playForm.remove();
    links.remove();
    scrollTo(0, 0);
  });

  /** @param {import('../wire.js').ServerMessage} message */
  function received(message) {
    if (message.type !== 'lobby') return;
    noteListed(message.rooms);
    drawLobby();
  }

  async function lost(why = 'The server cannot be reached.') {
    noteListed(null);
    const [computer, local] = await Promise.all(['/computer', '/local'].map(isKept));
    if (!listed) lobby.show([], why + (local ? ` You can still play ${computer ? 'the computer, or ' : ''}on one device.` : ''));
  }

  /** @param {Listing[] | null} rooms */
  function noteListed(rooms) {
    listed = rooms;
    if (rooms?.length) featured ??= loadFeatured();
    featured?.then((showLobby) => signal.aborted || showLobby?.(listed));
  }

  /** The live board is an extra, which a server with no public game never needs. */
  async function loadFeatured() {
    const module = await import('../watching/featured.js').catch(() => null);
    if (!module || signal.aborted) return undefined;
    const { element: card, showLobby } = module.createFeatured(signal, connection, pitch);
    lobby.element.before(card);
    return showLobby;
  }

  function drawLobby() {
    if (listed) lobby.show(listed.map(publicGame), 'None right now. Choose Anyone to wait for the next player.');
  }
}
