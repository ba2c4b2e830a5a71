import { createBoard } from '../board/board.js';
import { colourOf } from '../board/discs.js';
import { shownName } from '../game/names.js';
import { createClocks } from '../online/clocks.js';
import { statusText } from '../online/summary.js';
import { botMark } from '../ui/bot-mark.js';
import { h, isolated, setChildren, setText } from '../ui/dom.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { GameResult, Seat, State } from '../wire.js' */

/**
 * @typedef {object} CardView
 * @property {string} game Names the game. When it changes, the old discs fall out.
 * @property {string} moves
 * @property {GameResult | null} [result]
 * @property {Seat | null} [turn]
 * @property {{ name: string, isBot?: boolean, wins?: number, clock?: Element }[]} sides
 * @property {Child[]} caption
 */

/**
 * A room's state, and the value of `performance.now()` when it arrived.
 * @typedef {{ state: State, at: number }} Reading
 */

/**
 * A small board with its players, for showing and never for playing. Its size comes from `--cell`,
 * and its markup is a contract with outside stylesheets: see docs/watching.md.
 */
export function createGameCard() {
  const board = createBoard();
  const sides = [createSide(1), createSide(2)];
  const caption = h('p', { class: 'caption' });
  const element = h('div', { class: 'game-card' }, ...sides.map((side) => side.element), board.element, caption);
  /** @type {Reading | null} */
  let reading = null;
  let isLive = false;
  /** When the connection was lost, by `performance.now()`. */
  let lostAt = 0;
  /** @type {string | null} */
  let drawnGame = null;

  const clocks = createClocks({
    seat: null,
    roundTripMs: 0,
    get state() {
      return reading?.state ?? null;
    },
    get timeStands() {
      return !isLive || Boolean(reading?.state.paused);
    },
    get elapsedMs() {
      return reading && !reading.state.paused ? Math.max(0, (isLive ? performance.now() : lostAt) - reading.at) : 0;
    },
  });

  /** @param {CardView} view */
  function show({ game, moves, result, turn, ...view }) {
    if (drawnGame !== null && drawnGame !== game) board.spill();
    drawnGame = game;
    board.show({ moves, line: result?.line });
    sides.forEach((side, index) => side.show(view.sides[index], turn === index + 1, result?.winner === index + 1));
    element.classList.toggle('over', Boolean(result));
    setText(caption, ...shortened(view.caption));
  }

  /**
   * @param {Reading} latest
   * @param {boolean} isConnected Without a connection the clocks stand, since nothing is known of them.
   */
  function showRoom(latest, isConnected) {
    if (latest === reading && isConnected === isLive) return;
    if (isLive) lostAt = performance.now();
    [reading, isLive] = [latest, isConnected];
    const { room, game, moves, result, turn, players, bots } = latest.state;
    const faces = clocks.show();
    // Each follows its player's name, and within a link a label would hide the time.
    for (const face of faces) face.removeAttribute('aria-label');
    const isScored = players.some((player) => player?.wins);
    const sides = players.map((player, index) => ({
      name: player ? shownName(player.name) : 'Free seat',
      isBot: bots?.[index],
      wins: isScored ? player?.wins : undefined,
      clock: faces[index],
    }));
    const words = isConnected ? statusText(latest.state, null) : ['Reconnecting…'];
    show({ game: `${room}/${game}`, moves, result, turn, sides, caption: words });
  }

  /** Stops the clocks of a card that has left the page. */
  function rest() {
    reading = null;
    clocks.show();
  }

  return { element, caption, show, showRoom, rest };
}

/**
 * A card that opens its game when it is clicked.
 * @param {(room: string) => boolean} [leadsToSeat]
 */
export function createLinkedCard(leadsToSeat) {
  const card = createGameCard();
  const element = h('a', { class: 'game-link' }, card.element);

  /**
   * @param {Reading} reading
   * @param {boolean} isConnected
   */
  function showRoom(reading, isConnected) {
    const { room } = reading.state;
    element.href = leadsToSeat?.(room) ? `/r/${room}` : `/r/${room}?watch`;
    card.showRoom(reading, isConnected);
  }

  return { ...card, element, showRoom };
}

/**
 * A status line as a name and the rest, so that the name can give way first. The seat's number is
 * left out, since the player's side is marked.
 * @param {Child[]} words
 */
function shortened(words) {
  const rest = words.filter((part) => typeof part === 'string' && !part.startsWith(' (Player '));
  return [...words.filter((part) => part instanceof Node), h('span', {}, ...rest)];
}

/** @param {Seat} seat */
function createSide(seat) {
  const disc = h('span', { class: `disc seat-${seat}`, role: 'img', 'aria-label': colourOf(seat) });
  const name = h('span', { class: 'name' });
  const score = h('span', { class: 'score' });
  const element = h('div', { class: 'side', 'data-seat': seat });

  /**
   * @param {CardView['sides'][number]} view
   * @param {boolean} isToMove
   * @param {boolean} hasWon
   */
  function show(view, isToMove, hasWon) {
    setText(name, ...botMark(view.isBot), isolated(view.name));
    setText(score, String(view.wins));
    element.classList.toggle('to-move', isToMove);
    element.classList.toggle('won', hasWon);
    setChildren(element, [disc, name, view.wins !== undefined && score, view.clock]);
  }

  return { element, show };
}
