// The player's own page, which is also where a private link leads.
import { createBlockedList } from '../challenge/blocked.js';
import { giveHeldEvents, organiserEntry } from '../event/organised.js';
import { restrictedCard } from '../moderation/restricted.js';
import { createGameList } from '../online/game-list.js';
import { receivePrivateLink } from '../player/arrival.js';
import { eraseButton } from '../player/erasure.js';
import { createHistory } from '../player/history.js';
import { createOpenGames } from '../player/open-games.js';
import { followOverview } from '../player/overview.js';
import { privateLinkButton } from '../player/private-link.js';
import { createRecord } from '../player/record.js';
import { replaceLinkButton } from '../player/replacement.js';
import { createDeviceList } from '../push/device-list.js';
import { createAccuracy } from '../puzzles/accuracy.js';
import { createRatings } from '../rating/progress.js';
import { h, mount, setChildren } from '../ui/dom.js';
import { showTrouble } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';
import { load } from '../ui/storage.js';
import { drawCount } from '../waiting/watch.js';

const REPLACED = 'Your private link was replaced on another device. Your earlier games are behind the new link';

const life = new AbortController();
const openGames = createOpenGames(life.signal, draw);
const devices = createDeviceList(life.signal);
const blocked = createBlockedList();
const open = createGameList('Open games');
const events = createGameList('Your events');
const record = createRecord();
const ratings = createRatings(life.signal);
const accuracy = createAccuracy(life.signal);
const finished = createHistory();
const games = h('div', { tabindex: -1 }, h('p', { class: 'card hint' }, 'Loading your games…'));
const aside = h(
  'div',
  {},
  devices.element,
  card('Your devices', 'There is no account: a key in this browser makes these games yours. A private link takes it to another device, and brings it back if this one forgets it.', privateLinkButton(null), replaceLinkButton(devices.reload)),
  card('Your data', 'Only you can see this page. You can remove your name, chat and record from this server at any time.', eraseButton(showErased)),
);
const standing = h('div', { tabindex: -1 });
const replaced = h('p', { class: 'card' }, `${REPLACED}: open it here to get them back.`);
const page = h('div', { class: 'me' }, h('h1', {}, 'Your games'), standing, games, aside);

/** The player whose devices are listed. A private link can change who that is. @type {string | undefined} */
let player;
const refresh = followOverview(life.signal, {
  loadGames: finished.reload,
  show(overview, askedAt) {
    showTrouble(null);
    openGames.note(overview, askedAt);
    draw();
    if (player !== overview.player) devices.reload();
    player = overview.player;
  },
  failed: ({ message }) => showTrouble(`${message} Trying again…`),
});

showNavigation();
mount(page);
receivePrivateLink(refresh);
addEventListener('hashchange', () => (life.signal.aborted ? location.reload() : receivePrivateLink(refresh)));
giveHeldEvents();

function draw() {
  const parts = openGames.parts();
  if (!parts) return;
  const { overview, started, invites, challenges } = parts;
  const entries = [...started, ...invites];
  const { organised = [] } = overview;
  open.show(entries);
  events.show(organised.map(organiserEntry));
  setChildren(standing, [load('linkWasReplaced', false) && replaced, overview.restricted && restrictedCard(overview.restricted), ratings.show(overview), record.show(overview), accuracy.show(overview), blocked.show(overview)], standing);
  setChildren(games, [challenges, entries.length > 0 && open.element, organised.length > 0 && events.element, finished.element], games);
}

/**
 * @param {string} title
 * @param {string} text
 * @param {Element[]} controls
 */
function card(title, text, ...controls) {
  return h('section', { class: 'card' }, h('h2', {}, title), h('p', { class: 'hint' }, text), ...controls);
}

/** @param {boolean} linkWasReplaced */
function showErased(linkWasReplaced) {
  const title = h('h1', { tabindex: -1 }, linkWasReplaced ? 'Only this device has been erased' : 'You have been erased');
  const text = h('p', {}, linkWasReplaced ? `${REPLACED}. To erase them too, choose Erase me on a device that has it.` : 'The server and this browser have forgotten you. If you play again, you start afresh.');
  life.abort();
  drawCount();
  showTrouble(null);
  mount(h('div', { class: 'message' }, title, text, h('a', { class: 'button primary', href: '/' }, 'Start a new game')));
  // The dialog has yet to close, and holds the focus until then.
  setTimeout(() => title.focus());
}
