// The board as it is painted, which its markup cannot tell.
import assert from 'node:assert/strict';
import { PNG } from 'pngjs';

export const PICTURED_MOVES = '12356';

/** Runs in the page: points of the plate, along its rim and between its holes, and a point in each cell of the bottom row. */
export function boardPoints() {
  const board = document.querySelector('.board').getBoundingClientRect();
  const tiles = [...document.querySelectorAll('.tile')].map((tile) => tile.getBoundingClientRect());
  const inset = (tiles[0].left - board.left) / 3;
  const middles = tiles.map(({ x, y, width }) => [x + width / 2, y + width / 2]);
  const rim = middles.flatMap(([x, y]) => [[x, board.top + inset], [x, board.bottom - inset], [board.left + inset, y], [board.right - inset, y]]);
  const corners = tiles.map(({ x, y, width }) => [x + width / 12, y + width / 12]);
  const bottomRow = tiles.filter((_, index) => index % 6 === 5).map(({ x, y, width }) => [x + width * 0.5, y + width * 0.78]);
  return { plate: [...rim, ...corners], bottomRow };
}

/** A screenshot in the light scheme shows an unbroken plate, with the discs of `PICTURED_MOVES` in its holes. */
export function expectPainted(screenshot, { plate, bottomRow }) {
  const { data, width } = PNG.sync.read(screenshot);
  function colourAt([x, y]) {
    const [red, green, blue] = data.subarray(4 * (Math.floor(y) * width + Math.floor(x)));
    if (blue > 180) return 'hole';
    return red < 90 ? 'black' : green < 100 ? 'red' : 'plate';
  }
  assert.deepEqual([...new Set(plate.map(colourAt))], ['plate']);
  assert.deepEqual(bottomRow.map(colourAt), ['red', 'black', 'red', 'hole', 'black', 'red', 'hole']);
}
