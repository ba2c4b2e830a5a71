// The endless series, which follows the reader's level. All is read from storage each time, since another tab may have moved on.
import { load, save } from '../ui/storage.js';
import { HARDEST } from './collection.js';
/** @import { Puzzle } from './collection.js' */

/** A miss costs two solutions, so the level settles where two puzzles in three are solved. */
const STEPS = { solved: 0.25, missed: -0.5 };
/** A newcomer's first puzzles move the level four times as far, until one is missed. */
const PLACING = 4;

export function level() {
  return Math.floor(standing().level);
}

/**
 * The first at the reader's level among those that they have met least often. It stays the same until it is tried.
 * @param {Puzzle[]} series
 */
export function nextInSeries(series) {
  const [{ met }, difficulty] = [standing(), level()];
  const supply = series.filter((puzzle) => puzzle.difficulty === difficulty);
  return supply.reduce((least, puzzle) => ((met[puzzle.from] ?? 0) < (met[least.from] ?? 0) ? puzzle : least));
}

/**
 * Only the puzzle that the series has dealt moves the level, so none counts twice. One from a link is just not dealt later.
 * @param {Puzzle[]} series
 * @param {Puzzle} puzzle
 * @param {'solved' | 'missed'} outcome
 */
export function noteOutcome(series, puzzle, outcome) {
  const now = standing();
  const times = now.met[puzzle.from] ?? 0;
  if (puzzle !== nextInSeries(series)) return save('series', { ...now, met: { ...now.met, [puzzle.from]: times || 1 } });
  const isPlaced = now.isPlaced || outcome === 'missed';
  const moved = now.level + STEPS[outcome] * (isPlaced ? 1 : PLACING);
  return save('series', { level: Math.max(1, Math.min(HARDEST + 0.75, moved)), isPlaced, met: { ...now.met, [puzzle.from]: times + 1 } });
}

function standing() {
  return load('series', { level: 1, isPlaced: false, met: /** @type {Record<string, number | undefined>} */ ({}) });
}
