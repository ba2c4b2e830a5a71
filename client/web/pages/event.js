// An event: its hall, which gives way to each of an entrant's games, or with `?projector` the big screen.
import { Attendance } from '../event/attendance.js';
import { createGames } from '../event/games.js';
import { createHall } from '../event/hall.js';
import { Office, takeTokenFromAddress } from '../event/office.js';
import { createProjector } from '../event/projector.js';
import { readAddress } from '../online/room-code.js';
import { keepAwake } from '../ui/awake.js';
import { keepAsking } from '../ui/background.js';
import { h, mount } from '../ui/dom.js';
import { showTrouble } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';

const offeredToken = takeTokenFromAddress();
const link = readAddress();
const code = link?.room ?? '';
const isProjector = Boolean(link?.projector);
const office = new Office(code);
const life = new AbortController();
const attendance = new Attendance(life.signal, code, { changed: update, gone }, { onlyFollows: isProjector });
const games = createGames(attendance, update);
const page = isProjector ? createProjector(attendance, draw) : createHall(attendance, office, draw);

showNavigation();
mount(h('p', { class: 'message', role: 'status' }, 'Connecting…'));
acceptToken(offeredToken);
addEventListener('hashchange', () => acceptToken(takeTokenFromAddress()), { signal: life.signal });

/** @param {string | null} written */
async function acceptToken(written) {
  if (written !== null) await office.accept(life.signal, written);
  draw();
  if (!isProjector) await keepAsking(life.signal, () => office.recognise());
  draw();
}

/** @param {string} how */
function gone(how) {
  life.abort();
  keepAwake(false);
  showTrouble(null);
  const words = [h('h1', {}, `This event ${how}`), h('p', { role: 'status' }, 'Its page and its standings are gone.')];
  mount(h('div', { class: 'message' }, ...words, h('a', { class: 'button primary', href: '/' }, 'Start a new game')));
}

/** Nobody's link carries boards that they cannot see. */
function update() {
  const { view } = attendance;
  page.boards.follow(!games.review() && view?.status === 'running' ? view.boards : null);
  draw();
}

function draw() {
  if (life.signal.aborted) return;
  const { view, trouble } = attendance;
  const isInGame = games.review();
  keepAwake(isProjector || (Boolean(view?.you) && view?.status !== 'over'));
  if (!isInGame) showTrouble(trouble);
  if (view) (isInGame ? games : page).show(view);
}
