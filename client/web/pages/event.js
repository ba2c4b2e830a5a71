// An event: its hall, which gives way to each of an entrant's games, or with `?projector` the big screen.
import { Attendance } from '../event/attendance.js';
import { keepAwake } from '../event/awake.js';
import { createGames } from '../event/games.js';
import { createHall } from '../event/hall.js';
import { Office, takeTokenFromAddress } from '../event/office.js';
import { createProjector } from '../event/projector.js';
import { readAddress } from '../online/room-code.js';
import { h, mount } from '../ui/dom.js';
import { showTrouble } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';

const TICK_MS = 250;

const offeredToken = takeTokenFromAddress();
const link = readAddress();
const code = link?.room ?? '';
const isProjector = Boolean(link?.projector);
const office = new Office(code);
const attendance = new Attendance(code, { changed: update, opened, lost, received }, { onlyFollows: isProjector });
const games = createGames(attendance, update);
const page = isProjector ? createProjector(attendance, draw) : createHall(attendance, office, draw);
const gone = h(
  'div',
  { class: 'message' },
  h('h1', {}, 'This event has been deleted'),
  h('p', { role: 'status' }, 'Its page and its standings are gone.'),
  h('a', { class: 'button primary', href: '/' }, 'Start a new game'),
);

showNavigation();
mount(h('p', { class: 'message', role: 'status' }, 'Connecting…'));
acceptToken(offeredToken);
addEventListener('hashchange', () => acceptToken(takeTokenFromAddress()));
setInterval(() => [page, games].forEach((each) => each.tick()), TICK_MS);

/** @param {string | null} written */
async function acceptToken(written) {
  if (written !== null) await office.accept(written);
  draw();
  if (!isProjector) await office.recognise();
  draw();
}

function opened() {
  page.boards.feed.opened();
}

/** @param {string} [refused] */
function lost(refused) {
  games.lost(refused);
  update();
}

/** @param {import('../wire.js').ServerMessage} message */
function received(message) {
  if (!page.boards.feed.received(message)) games.received(message);
}

/** Nobody's link carries boards that they cannot see. */
function update() {
  const { view, isDeleted } = attendance;
  const showsBoards = !games.review() && !isDeleted && view?.status === 'running';
  page.boards.follow(showsBoards ? view.boards : null);
  draw();
}

function draw() {
  const { view, trouble, isDeleted } = attendance;
  const isInGame = games.review();
  keepAwake(!isDeleted && (isProjector || (Boolean(view?.you) && view?.status !== 'over')));
  if (!isInGame) showTrouble(isDeleted ? null : trouble);
  if (isDeleted) return void (gone.isConnected || mount(gone));
  if (view) (isInGame ? games : page).show(view);
}
