// What is being studied, and its form in the page's address.
import { gameQuery } from '../game/links.js';
import { linkParameters, linkedPosition } from '../game/position-link.js';
import { problemOf } from '../game/rules.js';

/**
 * @typedef {object} Study
 * @property {import('../game/variants.js').Rules} rules
 * @property {number} opening How many of the game's moves are nobody's.
 * @property {string} game
 * @property {string} line The moves that stepping walks along: the game, or a beginning of it and tried moves.
 * @property {number} ply How many of them are on the board.
 * @property {string | null} tried The last line that left the game.
 * @property {number | null} [puzzle] The ply of the mistake that is set as a puzzle, in place of all that.
 */

/** @param {Study} study */
export function shownMoves({ line, ply }) {
  return line.slice(0, ply);
}

/**
 * How many of the line's moves are the game's own.
 * @param {Study} study
 */
export function branchPly({ game, line }) {
  let ply = 0;
  while (ply < line.length && line[ply] === game[ply]) ply++;
  return ply;
}

/**
 * The study after a move. A move that is already known keeps those that followed it, and
 * one at the end of an unfinished game continues that game.
 * @param {Study} study
 * @param {string} move
 * @returns {Study}
 */
export function withMove(study, move) {
  const { game, line, tried } = study;
  const moves = shownMoves(study) + move;
  const ply = moves.length;
  const known = [line, game, tried].find((each) => each?.startsWith(moves));
  if (known) return { ...study, line: known, ply };
  if (moves === game + move) return { ...study, game: moves, line: moves, ply };
  return { ...study, line: moves, ply, tried: moves };
}

/** @param {Study} study */
export function toQuery(study) {
  const { game, line, ply, puzzle = null } = study;
  const query = new URLSearchParams();
  if (line !== game) {
    query.set('ply', String(branchPly(study)));
    query.set('try', line.slice(branchPly(study)));
    if (ply < line.length) query.set('at', String(ply));
  } else if (ply < game.length) query.set('ply', String(ply));
  if (puzzle !== null) query.set('puzzle', String(puzzle + 1));
  return `?${gameQuery({ ...study, moves: game })}${String(query) && `&${query}`}`;
}

/** @returns {Study | import('../game/position-link.js').Refusal} */
export function linkedStudy() {
  const position = linkedPosition();
  if ('problem' in position) return position;
  const { rules, opening, moves: game } = position;
  const query = linkParameters();
  const branch = count(query.get('ply'), game.length);
  if (branch === null) return { rules, problem: `ply is not a number from 0 to ${game.length}` };
  const given = game.slice(0, branch) + (query.get('try') ?? '');
  const problem = problemOf(rules, given);
  if (problem) return { rules, problem };
  const ply = count(query.get('at'), given.length);
  if (ply === null) return { rules, problem: `at is not a number from 0 to ${given.length}` };
  const move = query.has('puzzle') && count(query.get('puzzle'), game.length);
  const puzzle = move ? move - 1 : null;
  const tried = game.startsWith(given) ? null : given;
  return { rules, opening, game, line: tried ?? game, ply, tried, puzzle };
}

/**
 * A number of moves, which is all of them if it is not given. Null if it is out of range.
 * @param {string | null} text
 * @param {number} all
 */
function count(text, all) {
  if (text === null) return all;
  return /^\d+$/.test(text) && Number(text) <= all ? Number(text) : null;
}
