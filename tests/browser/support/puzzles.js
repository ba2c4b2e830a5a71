// Puzzles of the collection, and games of one's own to learn from.
import { connectBot } from './bot.js';
import { clickColumn, expectBoard } from './page.js';

/** Red wins in 2 by column 5, and in 3 by column 7. */
export const TWO_WAYS = '4354262422554331437276';

/** Plays the reader's part of `line`, and expects the rest of it from the defence. */
export async function playOut(page, from, line) {
  await expectBoard(page, from);
  for (let ply = 0; ply < line.length; ply += 2) {
    await clickColumn(page, line[ply]);
    await expectBoard(page, from + line.slice(0, ply + 2));
  }
}

/** The player of `key` has Black in a game that goes as far as `moves`. Gives the opponent. */
export async function gameAsBlack(t, server, key, moves, settings) {
  const other = await connectBot(t, server, { type: 'create', name: 'Bo', ...settings });
  const own = await connectBot(t, server, { hello: { key }, type: 'join', room: other.room, name: 'Ada' });
  for (const side of [other, own]) side.follow(moves);
  await own.until((state) => state.moves === moves);
  return other;
}
