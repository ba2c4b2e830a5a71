// A link whose room, game or event does not exist. It leads to the nearest thing that does.
import { noteSent, sentTo } from '../challenge/sent.js';
import { lastDeletion, showGone } from '../event/gone.js';
import { markedName, shownName } from '../game/names.js';
import { describeTerms } from '../game/variants.js';
import { endingText } from '../game/wording.js';
import { createGameList } from '../online/game-list.js';
import { seenWaiting } from '../online/memory.js';
import { readRoomCode } from '../online/room-code.js';
import { searchLink } from '../online/search-link.js';
import { createCodeForm } from '../start/code-form.js';
import { askForPage } from '../ui/background.js';
import { button, h, mount } from '../ui/dom.js';
import { showNavigation } from '../ui/site.js';
import { save } from '../ui/storage.js';
import { setTitle } from '../ui/title.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { Answer } from '../ui/api.js' */
/** @import { FinishedGame, RoomGames } from '../wire.js' */

const link = readRoomCode(location.pathname + location.search);

showNavigation({ newGame: false });
if (link) findNearest(link);
else explain('This link is unknown or has expired', 'There is no such page. The link may be mistyped, or cut short.');

/** @param {NonNullable<typeof link>} link */
async function findNearest({ room, game, path }) {
  mount(h('p', { class: 'message', role: 'status' }, 'Looking for what this link leads to…'));
  if (game !== null && (await askForPage(`/api/rooms/${room}/games/${game}`)).ok) return location.replace(`/r/${room}/${game}`);
  /** @type {Answer<{ kind: string }>} */
  const code = await askForPage(`/api/codes/${room}`);
  const deletion = lastDeletion();
  // The code of a season's first event outlives it, and leads on to the current one.
  if (code.ok && location.pathname + location.search === `/e/${room}?stay`) return showGone(undefined, room);
  if (!code.ok && deletion.event === room) return showGone(deletion.how, deletion.series);
  if (code.ok) {
    if (game !== null) save('arrivalNote', `Game ${game} has no replay, or none yet. This is its room.`, 'sessionStorage');
    return location.replace(`/${code.body.kind === 'event' ? 'e' : 'r'}/${room}${path.match(/\?.*/) ?? ''}`);
  }
  /** @type {Answer<RoomGames>} */
  const played = await askForPage(`/api/rooms/${room}/games`);
  const sent = sentTo(room);
  if (played.ok) {
    setTitle('A closed room');
    explain('This room has closed', `${game === null ? '' : `Game ${game} has no replay. `}Its finished games can still be replayed.`, listGames(room, played.body));
  } else if (sent) {
    noteSent({ ...sent, fate: 'told' });
    // The server says only that the room has gone.
    explain('Your challenge was not accepted', 'It has been declined, unless it expired or you withdrew it on another device.', h('a', { class: 'button', href: '/me' }, 'Your page'));
  } else if (seenWaiting().room === room && seenWaiting().challenge) {
    explain('This challenge has ended', 'It has been withdrawn or declined, or has expired.', h('a', { class: 'button', href: '/me' }, 'Your page'));
  } else if (seenWaiting().room === room) {
    explain('They have stopped waiting', 'Whoever opened this game has closed it.', h('a', { class: 'button', href: searchLink({ ...seenWaiting(), clock: { initial_s: 180, increment_s: 2 } }) }, 'Find another opponent'));
  } else if (path.startsWith('/e/')) {
    explain('This link is unknown or has expired', 'There is no such event. Its organiser may have deleted it, or it may have expired. The link could also be mistyped.');
  } else explain('This link is unknown or has expired', 'Whoever sent it may have stopped waiting, or its game or event may have been deleted or have expired. It could also be mistyped.');
}

/**
 * @param {string} title
 * @param {string} text
 * @param {Element} content
 */
function explain(title, text, content = createCodeForm()) {
  mount(h('div', { class: 'message' }, h('h1', {}, title), h('p', { role: 'status' }, text), content, h('a', { class: 'button primary', href: '/' }, 'Start a new game')));
}

/**
 * @param {string} room
 * @param {RoomGames} listed
 */
function listGames(room, listed) {
  const list = createGameList('Its games');
  const older = button('Show older games', showOlder);
  draw();
  return list.element;

  async function showOlder() {
    const { games, next } = listed;
    /** @type {Answer<RoomGames>} */
    const page = await askForPage(`/api/rooms/${room}/games?before=${next}`);
    listed = page.ok ? { games: [...games, ...page.body.games], next: page.body.next } : { games };
    draw();
  }

  function draw() {
    list.show(listed.games.map(replayEntry));
    if (listed.next) list.element.append(older);
  }
}

/**
 * @param {FinishedGame} finished
 * @returns {Entry}
 */
function replayEntry(finished) {
  const { room, game, players, bots, result } = finished;
  const [first, second] = players.map((name, index) => markedName(shownName(name), bots?.[index]));
  const ending = h('span', {}, ...endingText(finished, result, { names: players })).textContent;
  return { href: `/r/${room}/${game}`, title: [...first, ' v ', ...second], detail: [`Game ${game}`, describeTerms(finished), ending].filter(Boolean).join(' · '), action: 'Replay' };
}
