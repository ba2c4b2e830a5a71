// The start page. It turns into the search or the room that it opens, on the same socket: a page
// load in between would make a player look absent, just when an opponent may be looking.
import { Connection } from '../online/connection.js';
import { newToken } from '../online/memory.js';
import { openRoom } from '../online/room.js';
import { readSearchLink, searchLink } from '../online/search-link.js';
import { sayHello } from '../player/key.js';
import { createHome } from '../start/home.js';
import { createPlayForm } from '../start/play-form.js';
import { showSearchScreen } from '../start/search-screen.js';
import { Search } from '../start/search.js';
import { announce, notify, showTrouble } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';
import { playSound } from '../ui/sound.js';
/** @import { Wish } from '../online/search-link.js' */
/** @import { Opening } from '../start/play-form.js' */
/** @import { ServerMessage } from '../wire.js' */

// Other solvers take a position at their root, so links are made that way.
if (/[?&](moves|pos|position)=/i.test(location.search)) location.replace(`/analysis${location.search}`);

const playForm = createPlayForm(start);
const connection = new Connection({ opened, received, lost, leaving: () => seeking?.search.end() });
const home = createHome(playForm, connection);
/** What Start last asked for, until the server has answered. @type {{ opening: Opening, token: string } | null} */
let wanted = null;
/** @type {{ search: Search, screen: ReturnType<typeof showSearchScreen>, fromHome: boolean } | null} */
let seeking = null;
/** All from the last `joined` on, for the room's page to take over. @type {ServerMessage[]} */
let sinceJoined = [];
let offline = false;
let inRoom = false;

followAddress();
addEventListener('popstate', () => (inRoom ? location.reload() : followAddress()));
// Choices that were changed after Start are not to be sent behind the reader's back.
playForm.addEventListener('input', () => offline && dropWanted());

function followAddress() {
  if (location.pathname !== '/') return location.reload();
  if (seeking) {
    seeking.search.end();
    seeking.screen.close();
    seeking = null;
  }
  dropWanted();
  showNavigation({ newGame: false });
  const wish = readSearchLink();
  if (wish) return beginSearch(wish, false);
  home.show();
  askForLobby();
}

/** @param {Opening} opening */
function start(opening) {
  if (JSON.stringify(opening) === JSON.stringify(wanted?.opening)) return;
  wanted = { opening, token: newToken() };
  if (connection.isOpen) opened();
  else if (offline) lost();
}

function dropWanted() {
  wanted = null;
  showTrouble(null);
}

function opened() {
  offline = false;
  showTrouble(null);
  if (seeking) seeking.search.ask();
  else if (wanted?.opening.type === 'create') create(wanted);
  else if (wanted) {
    const wish = { clock: wanted.opening.clock ?? null };
    history.pushState(null, '', searchLink(wish));
    beginSearch(wish, true);
  } else askForLobby();
}

async function askForLobby() {
  const { refusal } = await connection.request({ type: 'lobby' });
  if (refusal && !seeking && !wanted && !inRoom) connection.replace(refusal);
}

/** @param {string} [refused] */
function lost(refused) {
  offline = true;
  home.showLobby(null, refused);
  if (seeking) showTrouble(refused ?? 'You are offline. The search goes on once the server answers.');
  else if (wanted) showTrouble(refused ?? 'You are offline. The game opens once the server answers.');
}

/** @param {ServerMessage} message */
function received(message) {
  if (message.type === 'lobby') return home.showLobby(message.rooms);
  if (home.feed.received(message)) return;
  sinceJoined = message.type === 'joined' ? [message] : [...sinceJoined, message];
  if (message.type === 'state') seeking?.search.update(message);
}

/** @param {{ opening: Opening, token: string }} asked */
async function create(asked) {
  sayHello(connection);
  const { done, refusal } = await connection.request({ ...asked.opening, new_token: asked.token });
  if (wanted !== asked) return;
  if (done) return enterRoom();
  if (!refusal) return;
  wanted = null;
  notify(refusal.message);
  opened();
}

/**
 * @param {Wish} wish
 * @param {boolean} fromHome Whether the history entry before this one is the start page.
 */
function beginSearch(wish, fromHome) {
  const search = new Search(connection, wish, {
    changed: () => screen.draw(),
    matched() {
      enterRoom(screen.close());
      announce('An opponent has arrived.');
      playSound('notice');
    },
    failed(reason) {
      notify(reason);
      cancelSearch();
    },
  });
  wanted = null;
  home.hide();
  const screen = showSearchScreen(search, cancelSearch);
  seeking = { search, screen, fromHome };
  search.ask();
}

function cancelSearch() {
  if (seeking?.fromHome) {
    seeking.fromHome = false;
    return history.back();
  }
  history.replaceState(null, '', '/');
  followAddress();
}

function enterRoom(replacesBoard = false) {
  const [joined] = sinceJoined;
  if (joined.type !== 'joined') return;
  // Back from a room leads to the start page, and never into a new search.
  history[seeking ? 'replaceState' : 'pushState'](null, '', `/r/${joined.room}`);
  inRoom = true;
  home.hide();
  openRoom(joined.room, { replacesBoard }).adopt(connection, sinceJoined);
}
