// A live game or a replay, for a frame on another site. Nothing that it imports can read a seat's
// token, and all that it ever asks of the server is to watch.
import { shownName } from '../game/names.js';
import { formatTime } from '../online/clocks.js';
import { Connection } from '../online/connection.js';
import { Reading } from '../online/reading.js';
import { readRoomCode } from '../online/room-code.js';
import { askUntilAnswered } from '../ui/background.js';
import { h, mount, prefersStillness, setChildren, setText } from '../ui/dom.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { createGameCard } from '../watching/game-card.js';
import { applyLook } from '../watching/look.js';
import { SPEEDS, createPlayback } from '../watching/playback.js';
import { reloadWhenStale } from '../watching/stale-replay.js';
/** @import { FinishedGame, GameResult, RoomGames } from '../wire.js' */

const UNKNOWN = 'This game is unknown, or has been closed.';

const options = new URLSearchParams(location.search);
const link = readRoomCode(location.pathname);
const card = createGameCard(PAGE_LIFE);
const heading = h('h1', { class: 'unseen' });
const frame = h('div', { class: 'embed' });
card.caption.setAttribute('role', 'status');

applyLook(options);
mount(frame);
say(link ? 'Connecting…' : UNKNOWN);
if (link?.game === null) watch(link.room);
else if (link) loadReplay(link.room, link.game);

/** @param {string} room */
function watch(room) {
  /** @type {Reading | null} */
  let reading = null;
  const life = new AbortController();
  const connection = new Connection(life.signal);
  connection.listen(life.signal, {
    async opened() {
      const { refusal } = await connection.request({ type: 'watch', room });
      if (refusal?.code === 'no_room') end();
      else if (refusal) connection.replace(refusal);
    },
    received(message) {
      if (message.type === 'left') end();
      if (message.type !== 'state') return;
      card.showRoom((reading = new Reading(message)));
      showCard(message.result);
    },
    lost(refused) {
      reading?.lose();
      if (reading) card.showRoom(reading);
      if (refused) say(refused);
    },
  });

  /** A room that has gone leaves its last game in its place. */
  async function end() {
    life.abort();
    /** @type {import('../ui/api.js').Answer<RoomGames>} */
    const answer = await askUntilAnswered(PAGE_LIFE, `/api/rooms/${room}/games?limit=1`);
    if (answer.ok && answer.body.games.length) replay(answer.body.games[0]);
    else say(UNKNOWN);
  }
}

/**
 * A game with no replay may still be in play.
 * @param {string} room
 * @param {number} game
 */
async function loadReplay(room, game) {
  /** @type {import('../ui/api.js').Answer<FinishedGame>} */
  const answer = await askUntilAnswered(PAGE_LIFE, `/api/rooms/${room}/games/${game}`);
  if (answer.ok) replay(answer.body);
  else watch(room);
}

/** @param {FinishedGame} game */
function replay(game) {
  const { players, bots, moves, clock } = game;
  reloadWhenStale(PAGE_LIFE, game);
  const speed = SPEEDS.find((each) => each === Number(options.get('speed')));
  const playback = createPlayback(PAGE_LIFE, game, show, { speed, loops: options.has('autoplay') });
  const sides = players.map((name, index) => ({ name: shownName(name), isBot: bots?.[index] }));
  // Only the times at the end are stored, so earlier positions show none.
  const sidesAtEnd = sides.map((side, index) => ({ ...side, clock: clock ? h('span', { class: 'clock' }, formatTime(clock.remaining_ms[index])) : undefined }));
  frame.classList.add('with-controls');
  card.element.append(h('div', { class: 'controls' }, playback.toggle, playback.stepper));
  playback.stepTo(moves.length);
  if (options.has('autoplay') && !prefersStillness()) playback.play();

  /** @param {import('../watching/playback.js').Position} position */
  function show(position) {
    card.show({ ...position, game: '', sides: position.result ? sidesAtEnd : sides });
    showCard(position.result);
  }
}

/** @param {GameResult | null | undefined} result */
function showCard(result) {
  setText(heading, `Player ${result?.winner} Wins`);
  setChildren(frame, [result?.winner && heading, card.element]);
}

/** @param {string} words */
function say(words) {
  frame.replaceChildren(h('p', { class: 'notice', role: 'status' }, words));
}
