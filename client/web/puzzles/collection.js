// The proved puzzles, as engine/examples/make_puzzles writes them.
import { downloadFile } from '../ui/download.js';

/** @typedef {{ from: string, winsIn: number, difficulty: number }} Puzzle */
/** @typedef {{ daily: Puzzle[], series: Puzzle[] }} Collection */

export const HARDEST = 10;

/**
 * If it rejects, the error's message is a sentence for the reader.
 * @returns {Promise<Collection>}
 */
export async function loadCollection() {
  try {
    const [daily, series] = await Promise.all([read(new URL('daily.txt', import.meta.url)), read(new URL('series.txt', import.meta.url))]);
    return { daily, series };
  } catch (/** @type {any} */ cause) {
    throw new Error(`The puzzles could not be loaded. ${cause.advice ?? 'Check your connection.'}`, { cause });
  }
}

/** @param {URL} file */
async function read(file) {
  const lines = (await (await downloadFile(file)).text()).trim().split('\n');
  return lines.map((line) => line.split(' ')).map(([from, winsIn, difficulty]) => ({ from, winsIn: Number(winsIn), difficulty: Number(difficulty) }));
}
