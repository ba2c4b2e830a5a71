// The start page. It turns into the room that it opens, on the same socket: a page load in between
// would make a quick match's creator look absent, just when a second player may be looking.
import { Connection } from '../online/connection.js';
import { createGameList } from '../online/game-list.js';
import { publicGame } from '../online/listing.js';
import { openRoom } from '../online/room.js';
import { createCodeForm } from '../start/code-form.js';
import { ownGames } from '../start/own-games.js';
import { createPlayForm } from '../start/play-form.js';
import { sentence } from '../ui/api.js';
import { h, mount } from '../ui/dom.js';
import { notify, showTrouble } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';
/** @import { Request, ServerMessage } from '../wire.js' */

// Other solvers take a position at their root, so links are made that way.
if (/[?&](moves|pos|position)=/i.test(location.search)) location.replace(`/analysis${location.search}`);

const REQUEST_ID = 1;

const lobby = createGameList('Public games');
const own = createGameList('Your games');
const footer = h('footer', {}, h('a', { class: 'button quiet', href: '/knight' }, 'The knight board'));
const connection = new Connection({ opened, received, lost });
/** The `create` or `quick` that has no answer yet. @type {Request | null} */
let request = null;
let offline = false;

showNavigation({ newGame: false });
mount(
  h(
    'div',
    { class: 'start' },
    h('div', { class: 'pitch' }, h('h1', {}, 'Four in a row wins.'), h('p', {}, 'Share a link and play. No account, nothing to install.')),
    h('div', { class: 'emblem' }, ...[1, 2, 3, 4].map(() => h('div', {}, h('div', { class: 'disc seat-1' })))),
    createPlayForm(enter),
    h('div', { class: 'others' }, createCodeForm(), lobby.element),
  ),
);
document.body.append(footer);
lobby.show([], 'Looking for games…');
showOwnGames();
addEventListener('pageshow', (event) => event.persisted && showOwnGames());
addEventListener('popstate', () => location.reload());

async function showOwnGames() {
  const entries = await ownGames();
  own.show(entries);
  if (entries.length) lobby.element.before(own.element);
  else own.element.remove();
}

/** @param {Request} message */
function enter(message) {
  if (request) return;
  request = { ...message, id: REQUEST_ID };
  connection.send(request);
  if (offline) lost();
}

function opened() {
  offline = false;
  connection.send(request ?? { type: 'lobby' });
}

function lost() {
  offline = true;
  lobby.show([], 'The server cannot be reached. You can still play on one device.');
  if (request) showTrouble('You are offline. The game opens once the server answers.');
}

/** @param {ServerMessage} message */
function received(message) {
  if (message.type === 'lobby') {
    lobby.show(message.rooms.map(publicGame), 'None right now. Choose Anyone, and the next player to come will meet you.');
  } else if (message.type === 'joined') {
    history.pushState(null, '', `/r/${message.room}`);
    footer.remove();
    scrollTo(0, 0);
    openRoom(message.room).adopt(connection, message);
  } else if (message.type === 'error') {
    showTrouble(null);
    notify(sentence(message.message));
    if (message.id !== REQUEST_ID) return;
    request = null;
    opened();
  }
}
