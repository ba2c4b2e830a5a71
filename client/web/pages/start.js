// The start page. It turns into the search or the room that it opens, on the same socket: a page
// load in between would make a player look absent, just when an opponent may be looking.
import { giveHeldEvents } from '../event/organised.js';
import { Connection } from '../online/connection.js';
import { newToken } from '../online/memory.js';
import { openRoom } from '../online/room.js';
import { readSearchLink, searchLink } from '../online/search-link.js';
import { sayHello } from '../player/key.js';
import { showHome } from '../start/home.js';
import { createPlayForm } from '../start/play-form.js';
import { showSearchScreen } from '../start/search-screen.js';
import { Search } from '../start/search.js';
import { PAGE_LIFE, partOf } from '../ui/lifetime.js';
import { announce, notify, showTrouble } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';
import { playSound } from '../ui/sound.js';
import { watchIfReturning } from '../waiting/on-demand.js';
/** @import { Wish } from '../online/search-link.js' */
/** @import { Opening } from '../start/play-form.js' */
/** @import { ServerMessage } from '../wire.js' */

// Other solvers take a position at their root, so links are made that way.
if (/[?&](moves|pos|position)=/i.test(location.search)) location.replace(`/analysis${location.search}`);

const NO_SUCH_CLOCK = 'This link asks for a clock that the server does not offer. Choose one here.';

/** It ends when a room takes the page. */
const life = new AbortController();
/** The life of what is on show until then: the home, or a search. */
let view = partOf(life.signal);
const playForm = createPlayForm(life.signal, start);
const connection = new Connection(PAGE_LIFE);
/** What Start last asked for, until the server has answered. @type {{ opening: Opening, token: string } | null} */
let wanted = null;
/** During a search, whether the history entry before this one is the start page. @type {{ fromHome: boolean } | null} */
let seeking = null;
/** All from the last `joined` on, for the room's page to take over. @type {ServerMessage[]} */
let sinceJoined = [];
let offline = false;

connection.listen(life.signal, { opened, received, lost });
followAddress();
giveHeldEvents();
addEventListener('popstate', () => (life.signal.aborted ? location.reload() : followAddress()));
// Choices that were changed after Start are not to be sent behind the reader's back.
playForm.element.addEventListener('input', () => offline && dropWanted());

function followAddress() {
  if (location.pathname !== '/') return location.reload();
  seeking = null;
  dropWanted();
  showNavigation({ newGame: false });
  const wish = readSearchLink();
  if (wish && !('problem' in wish)) return beginSearch(wish, false);
  if (new URLSearchParams(location.search).has('seek')) notify(wish ? `In this link, ${wish.problem}. Choose a game here.` : NO_SUCH_CLOCK);
  showHome(nextView(), playForm.show(), connection);
  askForLobby();
}

function nextView() {
  view.abort();
  view = partOf(life.signal);
  return view.signal;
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
  if (seeking) return;
  if (wanted?.opening.type === 'create') create(wanted);
  else if (wanted) {
    const wish = { clock: wanted.opening.clock ?? null, rules: wanted.opening.rules ?? undefined, rated: Boolean(wanted.opening.rated) };
    history.pushState(null, '', searchLink(wish));
    beginSearch(wish, true);
  } else askForLobby();
}

async function askForLobby() {
  const { refusal } = await connection.request({ type: 'lobby' });
  if (refusal && !seeking && !wanted && !life.signal.aborted) connection.replace(refusal);
}

/** @param {string} [refused] */
function lost(refused) {
  offline = true;
  const next = seeking ? 'The search goes on' : wanted && (wanted.opening.type === 'quick' ? 'The search starts' : 'The game opens');
  showTrouble(refused ?? (next && `No connection. ${next} once the server answers.`));
}

/** @param {ServerMessage} message */
function received(message) {
  if (message.type === 'joined') sinceJoined = [message];
  else if (!/^(lobby|wall)/.test(message.type)) sinceJoined.push(message);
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
  const signal = nextView();
  const search = new Search(signal, connection, wish, {
    changed: () => draw(),
    matched() {
      enterRoom(Boolean(document.querySelector('.game')));
      announce('An opponent has arrived.');
      playSound('notice');
    },
    failed(why = NO_SUCH_CLOCK) {
      notify(why);
      cancelSearch();
    },
  });
  const draw = showSearchScreen(signal, search, cancelSearch);
  wanted = null;
  seeking = { fromHome };
  watchIfReturning();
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
  life.abort();
  openRoom(PAGE_LIFE, joined.room, { replacesBoard }).adopt(connection, sinceJoined);
}
