// What forces a win, on the classic board. An idea is named from the position in which the loser
// makes their last move, and only if its definition holds there. The rules judge every four.
import { seatAt, upTo } from '../board/discs.js';
import { sideAt } from '../engine/outlook.js';
import { legalMoves, problemOf, resultOf } from '../game/rules.js';
import { howMade, pointAt, winningMoves } from '../game/threats.js';
import { ORDINARY } from '../game/variants.js';
/** @import { Threat } from '../game/threats.js' */

/**
 * @typedef {object} Idea
 * @property {keyof typeof MEANINGS} name
 * @property {string} at The moves that lead to its position.
 * @property {string} story How it went there, for a reader who has seen the end.
 * @property {import('../board/board.js').Pointer[]} pointers
 */

export const MEANINGS = {
  'a double threat': 'One side can make four in two columns at once, and the other can block only one.',
  'a stacked threat': 'Two cells that make four lie one above the other, so blocking the lower opens the upper.',
  'odd and even rows': 'When all other columns are full, Red gets rows 1, 3 and 5 of the last, and Black rows 2, 4 and 6. So a threat in a row of your own only has to wait.',
  zugzwang: 'Nothing is threatened, and a pass would save the game. But nobody may pass, and every move opens a cell that makes four.',
};

const { columns, rows } = ORDINARY;
/** On a wider board, a disc beyond an empty column touches no line, so it stands for a pass. */
const WIDER = { ...ORDINARY, columns: columns + 2 };
const PASS = String(WIDER.columns);
/** Whether a pass would help is searched on the page's thread, which stays quick up to so many free cells. */
const MOST_FREE = 12;

/**
 * Null unless every move of the side to move lets the other make four at once.
 * @param {string} at
 * @returns {Idea | null}
 */
export function ideaAt(at) {
  const open = legalMoves(ORDINARY, at);
  const foursAfter = (/** @type {string} */ move) => winningMoves(ORDINARY, at + move);
  if (!open.length || !open.every((move) => foursAfter(move).length)) return null;
  const [winner, loser] = [sideAt(at.length + 1), sideAt(at.length)];
  /** @type {(name: Idea['name'], cells: Threat[], story: string) => Idea} */
  const idea = (name, cells, story) => ({ name, at, story, pointers: pointAt(cells) });

  const threats = winningMoves(WIDER, at + PASS).filter(({ column }) => column <= columns);
  if (threats.length > 1) return idea('a double threat', threats, `${winner} threatened four ${howMade(threats)}, and only one could be blocked.`);
  if (threats.length) {
    const [{ move, column, row }] = threats;
    return idea('a stacked threat', [...threats, ...foursAfter(move)], `${winner} threatened four in rows ${row} and ${row + 1} of column ${column}, so a block was no use.`);
  }
  if (columns * rows - at.length > MOST_FREE || forcesWin(seatAt(at.length + 1), at + PASS)) return null;
  const opened = open.flatMap(foursAfter);
  if (open.length > 1) return idea('zugzwang', opened, `${loser} had to move, and ${winner} could make four on top ${howMade(opened, 'both ')}.`);
  const [{ column, row }] = opened;
  return idea('odd and even rows', opened, `only column ${column} was left, so ${winner} got its ${row % 2 ? 'odd' : 'even'} rows, and the four in row ${row}.`);
}

/**
 * @param {import('../wire.js').Seat} seat
 * @param {string} moves With a pass among them.
 * @returns {boolean}
 */
function forcesWin(seat, moves) {
  const next = upTo(columns).map((column) => moves + column).filter((each) => !problemOf(WIDER, each));
  const isToMove = seatAt(moves.length) === seat;
  if (next.some((each) => resultOf(WIDER, each))) return isToMove;
  return isToMove ? next.some((each) => forcesWin(seat, each)) : next.length > 0 && next.every((each) => forcesWin(seat, each));
}
