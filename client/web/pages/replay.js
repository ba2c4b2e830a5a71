// A finished game, move by move.
import { challengeButton } from '../challenge/sending.js';
import { createAnalyseLink } from '../game/links.js';
import { shownName } from '../game/names.js';
import { createScreen } from '../game/screen.js';
import { nameOf } from '../game/wording.js';
import { isKeyInUse } from '../online/memory.js';
import { readAddress } from '../online/room-code.js';
import { playerKey } from '../player/key.js';
import { askForPage, askUntilAnswered } from '../ui/background.js';
import { copy } from '../ui/clipboard.js';
import { button, field, h, mount } from '../ui/dom.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { load, recall, remember, save } from '../ui/storage.js';
import { createPlayback } from '../watching/playback.js';
import { createSharing } from '../watching/sharing.js';
import { reloadWhenStale } from '../watching/stale-replay.js';
/** @import { FinishedGame, PlayedGame } from '../wire.js' */

const link = readAddress();
open();

async function open() {
  mount(h('p', { class: 'message', role: 'status' }, 'Loading the game…'));
  /** @type {import('../ui/api.js').Answer<FinishedGame>} */
  const answer = await askForPage(`/api/rooms/${link?.room}/games/${link?.game}`);
  if (answer.ok) showReplay(answer.body);
  // The server has a page that leads on from a game that is not there.
  else location.reload();
}

/** @param {FinishedGame} finished */
function showReplay(finished) {
  const { room, game, event, players, bots, moves, ended_at: endedAt } = finished;
  reloadWhenStale(PAGE_LIFE, finished);
  const screen = createScreen(PAGE_LIFE);
  const playback = createPlayback(PAGE_LIFE, finished, show);
  const controls = h('div', { class: 'card' }, h('div', { class: 'row even' }, playback.toggle, field('Speed', playback.speedPicker)));
  const eventLink = event ? h('a', { class: 'button', href: `/e/${event}?stay` }, 'See the event') : null;
  const sharing = createSharing(PAGE_LIFE, room, game);
  const people = { names: players };
  const card = (/** @type {number} */ seat) => ({ name: shownName(players[seat - 1]), isBot: bots?.[seat - 1], rating: finished.ratings?.[seat - 1], note: `Player ${seat}` });
  const notation = h('p', { class: 'moves' });
  const ended = new Date(endedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const details = h(
    'section',
    { class: 'card' },
    h('div', {}, h('h2', {}, 'Moves'), h('p', { class: 'hint' }, 'Played ', h('time', { datetime: endedAt }, ended))),
    notation,
    h('div', { class: 'row even' }, button('Copy moves', () => copy(moves, 'Moves')), createAnalyseLink()(finished)),
  );
  /** @type {Element | undefined} */
  let challenge;
  /** @type {import('../watching/playback.js').Position | undefined} */
  let shownPosition;
  // Only a reload or Back returns to the move that was on show. A link opens on the result.
  const isReturn = recall('opened') !== '';
  remember('opened', 'yes');
  playback.stepTo(Math.min(moves.length, isReturn ? load(`ply.${room}.${game}`, moves.length, 'sessionStorage') : Infinity));
  if (isKeyInUse()) offerChallenge();

  /** Only the reader's own game has it, and only if its opponent has a key. */
  async function offerChallenge() {
    /** @type {import('../ui/api.js').Answer<PlayedGame>} */
    const answer = await askUntilAnswered(PAGE_LIFE, `/api/me/games/${room}/${game}`, { key: playerKey() });
    if (!answer.ok || !answer.body.opponent) return;
    const { opponent: player, seat } = answer.body;
    challenge = challengeButton({ player, name: players[2 - seat], bot: bots?.[2 - seat], settings: finished }, finished);
    if (shownPosition) show(shownPosition);
  }

  /** @param {import('../watching/playback.js').Position} position */
  function show(position) {
    const shown = position.moves;
    shownPosition = position;
    save(`ply.${room}.${game}`, shown.length, 'sessionStorage');
    notation.replaceChildren(shown.slice(0, -1), shown && h('mark', {}, shown.slice(-1)), moves.slice(shown.length));
    screen.show({
      ...position,
      days: finished.days,
      rated: finished.rated,
      seats: [card(1), card(2)],
      title: `Replay of ${nameOf(1, people)} v ${nameOf(2, people)}`,
      toolbar: [playback.stepper],
      panels: [eventLink, challenge, controls, details, sharing(shown.length)],
    });
  }
}
