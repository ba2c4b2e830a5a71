// An event: its hall, which gives way to each of an entrant's games, or the big screen.
import { createProjector } from '../projector/event.js';
import { keepAwake } from '../ui/awake.js';
import { keepAsking } from '../ui/background.js';
import { showTrouble } from '../ui/notices.js';
import { save } from '../ui/storage.js';
import { createControls } from './controls.js';
import { createGames } from './games.js';
import { noteDeletion, showGone } from './gone.js';
import { createHall } from './hall.js';
import { Organiser, takeTokenFromAddress } from './organiser.js';
import { EventSession } from './session.js';

/**
 * @param {string} code
 * @param {{ isProjector: boolean, stays: boolean, token: string | null }} address What the page's address had in it.
 */
export function openEvent(code, { isProjector, stays, token }) {
  const organiser = new Organiser(code);
  const life = new AbortController();
  const eventSession = new EventSession(life.signal, code, { changed: update, gone }, { onlyFollows: isProjector });
  const controls = createControls(organiser);
  const games = createGames(eventSession, controls, update);
  const page = isProjector ? createProjector(eventSession, update, draw) : createHall(eventSession, controls, draw);
  acceptToken(token);
  addEventListener('hashchange', () => acceptToken(takeTokenFromAddress()), { signal: life.signal });

  /** @param {string | null} written */
  async function acceptToken(written) {
    if (written !== null) await organiser.accept(life.signal, written);
    draw();
    if (!isProjector) await keepAsking(life.signal, () => organiser.recognise());
    draw();
  }

  /** @param {string} how */
  function gone(how) {
    const room = games.roomInPlay();
    life.abort();
    keepAwake(false);
    showTrouble(null);
    noteDeletion({ event: code, how, series: eventSession.view?.series });
    showGone(how, eventSession.view?.series);
    if (!room) return;
    // The game's clock is still running.
    save('arrivalNote', `The event ${how}. You can finish this game, which counts for nothing there.`, 'sessionStorage');
    location.replace(`/r/${room}`);
  }

  /** Nobody's link carries boards that they cannot see. */
  function update() {
    page.follow(games.review() ? null : eventSession.view);
    draw();
  }

  function draw() {
    if (life.signal.aborted) return;
    const { view, trouble } = eventSession;
    const isInGame = games.review();
    keepAwake(isProjector || (Boolean(view?.you) && view?.status !== 'over'));
    if (!isInGame) showTrouble(trouble);
    if (view) (isInGame ? games : page).show(view);
    if (stays && view?.status === 'over' && view.series === code) keepStaying();
  }

  /** Without `stay` in its address, a reload of a season's first event would lead on to the current one. */
  function keepStaying() {
    const query = isProjector ? '?projector&stay' : '?stay';
    if (location.search !== query) history.replaceState(history.state, '', query);
  }
}
