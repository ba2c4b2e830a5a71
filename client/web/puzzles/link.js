// Which puzzle the page's address asks for.
import { linkParameters, linkedPosition } from '../game/position-link.js';
import { isClassicBoard } from '../game/variants.js';
import { problemOfDay, puzzleOfDay, today } from './days.js';
import { nextInSeries } from './series.js';
/** @import { Collection, Puzzle } from './collection.js' */

/** @typedef {{ puzzle: Puzzle, day?: string }} Linked */
/** @typedef {{ problem: string, position?: string }} Refusal `position` is a legal one that is no puzzle. */

/**
 * @param {Collection} collection
 * @returns {Linked | Refusal}
 */
export function linkedPuzzle(collection) {
  const query = linkParameters();
  const days = [...new Set(query.getAll('day'))];
  const position = linkedPosition();
  const dayProblem = days.map(problemOfDay).find(Boolean);
  if (dayProblem) return { problem: dayProblem };
  if ('problem' in position) return { problem: position.problem };
  const { rules, moves } = position;
  if (!isClassicBoard(rules)) return { problem: 'the board is not the 7 × 6 one without PopOut, which is the only one with puzzles' };
  if (days.length + (moves ? 1 : 0) > 1) return { problem: 'there is more than one puzzle, and a page shows one' };
  if (moves) {
    const puzzle = [...collection.series, ...collection.daily].find(({ from }) => from === moves);
    return puzzle ? { puzzle } : { problem: 'the moves are a game, but none of the puzzles. It may have been cut short', position: moves };
  }
  if (query.has('moves')) return { problem: 'the moves are missing. It may have been cut short' };
  if (query.has('series') && !days.length) return { puzzle: nextInSeries(collection.series) };
  const day = days[0] ?? today();
  return { puzzle: puzzleOfDay(collection, day), day };
}

/**
 * The address that leads to this puzzle on any day and for anyone.
 * @param {Linked} linked
 */
export function addressOf({ puzzle, day }) {
  return `/puzzles?${day ? `day=${day}` : `moves=${puzzle.from}`}`;
}
