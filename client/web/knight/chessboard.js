import { h, prefersStillness, svg } from '../ui/dom.js';

/** @typedef {{ from: string, positions: string[], moves: { to: string, path: string[] }[] }} Moves */

const FILES = [...'ABCDEFGH'];
const RANKS_FROM_TOP = [...'87654321'];
const STEP_MS = 150;
/** Across and down. @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HORSE = 'M10 35v-4h3c0-6 6-8 7-13l-5 2-3 3-5-3 7-10 1-5 4 3c9 1 13 11 11 23h2v4z';

/**
 * The 64 squares, the knight, and the marks of its moves.
 * @param {(square: string) => void} onChoose
 */
export function createChessboard(onChoose) {
  const names = RANKS_FROM_TOP.flatMap((rank) => FILES.map((file) => file + rank));
  const squares = new Map(names.map((name) => [name, createSquare(name)]));
  const knight = svg('svg', { class: 'knight', viewBox: '0 0 40 40', 'aria-hidden': 'true' }, svg('path', { d: HORSE }));
  const element = h('div', { class: 'chessboard', role: 'group', 'aria-label': 'Chessboard' }, ...squares.values());
  /** @type {string | null} */
  let standing = null;
  /** @type {Moves | null} */
  let marked = null;
  /** @type {string | null} */
  let pointed = null;
  setTabStop('A1');
  draw();

  /**
   * Puts the knight on a square. To a marked destination it walks.
   * @param {string} square
   */
  function moveTo(square) {
    const path = pathTo(square);
    squares.get(square)?.append(knight);
    if (path && standing && !prefersStillness()) {
      const [toX, toY] = coordinates(square);
      const stops = [standing, ...path].map(coordinates);
      const keyframes = stops.map(([x, y]) => ({ translate: `${100 * (x - toX)}% ${100 * (y - toY)}%`, easing: 'ease-in-out' }));
      knight.animate(keyframes, path.length * STEP_MS);
    }
    standing = square;
    pointed = null;
    setTabStop(square);
    mark(null);
  }

  /** @param {Moves | null} moves */
  function mark(moves) {
    marked = moves;
    draw();
  }

  function draw() {
    const path = pathTo(pointed) ?? marked?.positions ?? [];
    for (const [name, square] of squares) {
      const isTarget = Boolean(pathTo(name));
      square.classList.toggle('target', isTarget);
      square.classList.toggle('path', path.includes(name));
      square.ariaLabel = name + (name === standing ? ', knight' : isTarget ? ', destination' : '');
    }
  }

  /** @param {string | null} square */
  function pathTo(square) {
    return marked?.moves.find((move) => move.to === square)?.path;
  }

  /** @param {string | null} square */
  function point(square) {
    pointed = square;
    draw();
  }

  /**
   * The board is one stop for Tab, and the arrows move within it.
   * @param {string} chosen
   */
  function setTabStop(chosen) {
    for (const [name, square] of squares) square.tabIndex = name === chosen ? 0 : -1;
  }

  /** @param {string} name */
  function createSquare(name) {
    const [x, y] = coordinates(name);
    return h('button', {
      class: (x + y) % 2 ? 'dark' : null,
      'data-square': name,
      'data-file': y === 7 && name[0],
      'data-rank': x === 0 && name[1],
      onclick: () => onChoose(name),
      onpointerenter: () => point(name),
      onpointerleave: () => point(null),
      onblur: () => pointed === name && point(null),
      onfocus: () => {
        setTabStop(name);
        point(name);
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        const step = ARROWS[event.key];
        if (!step || event.altKey || event.metaKey) return;
        event.preventDefault();
        squares.get(`${FILES[x + step[0]]}${RANKS_FROM_TOP[y + step[1]]}`)?.focus();
      },
    });
  }

  return { element, moveTo, mark };
}

/**
 * Across and down from the top left.
 * @param {string} square
 */
function coordinates(square) {
  return [FILES.indexOf(square[0]), RANKS_FROM_TOP.indexOf(square[1])];
}
