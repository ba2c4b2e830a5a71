// What this browser keeps of the player's finished games, so that each is checked once. It names nobody.
import { load, save } from '../ui/storage.js';

/**
 * @typedef {object} KeptGame
 * @property {string} id
 * @property {number} at When it ended.
 * @property {string} moves
 * @property {import('../wire.js').Seat} seat
 * @property {import('../game/variants.js').Rules['start']} start
 * @property {number} opening
 * @property {Check} [check]
 */

/**
 * @typedef {object} Check
 * @property {number} judged How many moves were the player's own.
 * @property {number} best How many of those were as good as any.
 * @property {{ ply: number, isPlain: boolean, isPractised?: boolean }[]} mistakes A plain one decides the game within a few moves.
 */

/** The newest first. @returns {KeptGame[]} */
export function keptGames() {
  return load('checkedGames', []);
}

/**
 * Games that are not among these go, such as those that the server has let expire.
 * @param {KeptGame[]} games
 */
export function keepOnly(games) {
  const known = new Map(keptGames().map((game) => [game.id, game]));
  save('checkedGames', games.map((game) => known.get(game.id) ?? game));
}

/**
 * It adds no game, so a page that has outlived an erasure brings nothing back.
 * @param {(game: KeptGame) => void} change
 */
export function changeGames(change) {
  const games = keptGames();
  games.forEach(change);
  if (games.length) save('checkedGames', games);
}

/** Each position once: the plain ones first, and among them the newest. */
export function ownMistakes() {
  const all = keptGames().flatMap((game) => (game.check?.mistakes ?? []).map((mistake) => ({ ...mistake, game, from: game.moves.slice(0, mistake.ply) })));
  const seen = new Set();
  return all.filter(({ from }) => !seen.has(from) && seen.add(from)).sort((one, other) => Number(other.isPlain) - Number(one.isPlain));
}

/**
 * @param {(from: string) => boolean} isMeant Picks mistakes by the moves before them.
 * @param {boolean} isPractised
 */
export function markPractised(isMeant, isPractised) {
  changeGames(({ moves, check }) => check?.mistakes.forEach((mistake) => isMeant(moves.slice(0, mistake.ply)) && (mistake.isPractised = isPractised)));
}
