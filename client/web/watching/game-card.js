import { createBoard } from '../board/board.js';
import { colourOf } from '../board/discs.js';
import { markedName, shownName } from '../game/names.js';
import { gameOf } from '../game/variants.js';
import { createClocks } from '../online/clocks.js';
import { asDealt, emptySeatName, statusText } from '../online/summary.js';
import { h, setChildren, setText } from '../ui/dom.js';
/** @import { SeatView } from '../game/seats.js' */
/** @import { Reading } from '../online/reading.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Seat } from '../wire.js' */
/** @import { Position } from './playback.js' */

/**
 * A small board with its players, for showing and never for playing. Its size comes from `--cell`,
 * and its markup is a contract with outside stylesheets: see docs/reference/pages.md.
 * @param {AbortSignal} signal
 */
export function createGameCard(signal) {
  const board = createBoard(signal);
  const sides = [createSide(1), createSide(2)];
  const caption = h('p', { class: 'caption' });
  const element = h('div', { class: 'game-card' }, ...sides.map((side) => side.element), board.element, caption);
  const clocks = createClocks(signal);
  /** @type {Reading | null} */
  let drawn = null;
  /** @type {string | null} */
  let drawnGame = null;

  /** @param {Position & { game: string, sides: SeatView[] }} view When `game` changes, the old discs fall out. */
  function show({ game, result, turn, ...view }) {
    if (drawnGame !== null && drawnGame !== game) board.spill();
    drawnGame = game;
    board.show({ ...view, line: result?.line });
    sides.forEach((side, index) => side.show(view.sides[index], turn === index + 1, result?.winner === index + 1));
    element.classList.toggle('over', Boolean(result));
    setText(caption, ...shortened([...view.status, view.rules?.pop_out && ' · PopOut']));
  }

  /** @param {Reading} reading */
  function showRoom(reading) {
    if (reading === drawn && !reading.isLost) return;
    drawn = reading;
    const { room, game, board: rows, result, turn, players, bots } = asDealt(reading.state);
    const faces = clocks.show(reading);
    // Each follows its player's name, and within a link a label would hide the time.
    for (const face of faces) face.removeAttribute('aria-label');
    const isScored = players.some((player) => player?.wins);
    const sides = players.map((player, index) => ({
      name: player ? shownName(player.name) : emptySeatName(reading.state),
      isBot: bots?.[index],
      wins: isScored ? player?.wins : undefined,
      clock: faces[index],
    }));
    const status = reading.isLost ? ['Reconnecting…'] : statusText(reading.state, null);
    show({ ...gameOf(reading.state), board: rows, game: `${room}/${game}`, result, turn, sides, status });
  }

  return { element, caption, show, showRoom };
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
   * @param {SeatView} view
   * @param {boolean} isToMove
   * @param {boolean} hasWon
   */
  function show(view, isToMove, hasWon) {
    setText(name, ...markedName(view.name, view.isBot));
    setText(score, String(view.wins));
    element.classList.toggle('to-move', isToMove);
    element.classList.toggle('won', hasWon);
    setChildren(element, [disc, name, view.wins !== undefined && score, view.clock]);
  }

  return { element, show };
}
