// What is being studied, and its form in the page's address.

/**
 * @typedef {object} Study
 * @property {string} game
 * @property {string} shown The moves on the board: a beginning of the game, then any that are being tried.
 */

/**
 * How many of the moves shown are the game's own.
 * @param {Study} study
 */
export function branchPly({ game, shown }) {
  let ply = 0;
  while (ply < shown.length && shown[ply] === game[ply]) ply++;
  return ply;
}

/**
 * The study after a disc is dropped. One at the end of an unfinished game continues that game.
 * @param {Study} study
 * @param {number} column
 * @returns {Study}
 */
export function withMove({ game, shown }, column) {
  return { game: shown === game ? game + column : game, shown: shown + column };
}

/** @param {Study} study */
export function toQuery(study) {
  const ply = branchPly(study);
  const query = new URLSearchParams({ moves: study.game });
  if (study.shown !== study.game) query.set('ply', String(ply));
  if (ply < study.shown.length) query.set('try', study.shown.slice(ply));
  return `?${query}`;
}

/**
 * @param {string} search
 * @param {import('../game/rules.js').Rules} rules
 * @returns {Study | { problem: string }}
 */
export function fromQuery(search, rules) {
  const query = new URLSearchParams(search);
  const game = (query.get('moves') ?? '').replaceAll(/\s/g, '');
  const ply = query.get('ply') ?? String(game.length);
  const shown = game.slice(0, Number(ply)) + (query.get('try') ?? '');
  const plyFits = /^\d+$/.test(ply) && Number(ply) <= game.length;
  const problem = rules.problem(game) ?? (plyFits ? rules.problem(shown) : `ply is not a number from 0 to ${game.length}`);
  return problem ? { problem } : { game, shown };
}
