import { stacksAfter, upTo } from '../board/discs.js';
import { rulesOf } from '../game/variants.js';
import { svg } from '../ui/dom.js';

/** For a hole, and for each seat. Red and black differ in size too. */
const LOOKS = [['#fffaf0', '.34'], ['#d41f2c', '.36'], ['#101216', '.46']];

/**
 * A picture by which to know a game in a list. It is no `.board`, of which a page may have one besides.
 * @param {import('../game/variants.js').Game} game
 */
export function smallBoard(game) {
  const { columns, rows } = rulesOf(game);
  const holes = stacksAfter(game.moves, columns).flatMap((stack, index) =>
    upTo(rows).map((row) => {
      const [fill, r] = LOOKS[stack[row - 1] ?? 0];
      return svg('circle', { cx: `${index + 0.7}`, cy: `${rows - row + 0.7}`, r, fill });
    }),
  );
  const [width, height] = [`${columns + 0.4}`, `${rows + 0.4}`];
  return svg('svg', { viewBox: `0 0 ${width} ${height}`, 'aria-hidden': 'true' }, svg('rect', { width, height, rx: '.6', fill: '#f4c025' }), ...holes);
}
