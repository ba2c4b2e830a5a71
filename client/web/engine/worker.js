// Runs the solver off the page's thread, in slices, so that a newer request can cancel a search.
import { isClassicBoard } from '../game/variants.js';
import { downloadFile } from '../ui/download.js';
import instantiate, { Engine, movesToWin } from '../wasm/engine.js';
import { WON } from './outlook.js';
/** @import { Rules } from '../game/variants.js' */
/** @import { Question, Reply, Request } from './questions.js' */

/** About 40 ms. Each slice is a little longer than the last, so that every search ends. */
const FIRST_SLICE = 40;
/** How long a search may take where it might never end. */
const THINKING_MS = { move: 1000, value: 300, patientValue: 2000 };
const LAST_SCORED_PLY = 8;
const LAST_MOVED_PLY = 11;
const BOOKS = { moves: new URL('moves.bin', import.meta.url), scores: new URL('scores.bin', import.meta.url) };

const starting = instantiate({ module_or_path: downloadFile(new URL('../wasm/engine_bg.wasm', import.meta.url)) }).then(() => Engine.create());
// The first question reports a failure to start.
starting.catch(() => {});
/** @type {Map<URL, Promise<void>>} */
const books = new Map();
const ticks = new MessageChannel();
/** @type {((value?: unknown) => void)[]} */
const sleepers = [];
ticks.port1.onmessage = () => sleepers.shift()?.();
let latest = 0;

self.onmessage = async (/** @type {MessageEvent<Request>} */ { data: { id, rules, question } }) => {
  latest = id;
  // The page starts with no question, and waits to hear that this script runs.
  if (!question) return reply(null);
  try {
    const answer = await think(rules, question, () => id === latest);
    if (answer !== undefined) reply({ id, answer });
  } catch (/** @type {any} */ error) {
    reply({ id, error: String(error), advice: error?.advice });
  }
};

/**
 * @param {Rules} rules
 * @param {Question} question
 * @param {() => boolean} isWanted
 */
async function think(rules, question, isWanted) {
  const engine = await starting;
  const isSolved = isClassicBoard(rules);
  const helpful = isSolved ? booksFor(question) : [];
  const allowedMs = question.want === 'value' ? THINKING_MS[question.patient ? 'patientValue' : 'value'] : THINKING_MS.move;
  const deadline = isSolved ? Infinity : performance.now() + allowedMs;
  for (let work = FIRST_SLICE; isWanted(); work++) {
    // A glance first: a book is fetched only if the answer is not at hand without it.
    const book = helpful.shift();
    const answer = attempt(engine, rules, question, book ? 1 : work, performance.now() + work > deadline);
    if (answer !== undefined) return answer;
    await (book ? loadBook(engine, book) : letMessagesIn());
  }
  return undefined;
}

/**
 * @param {Engine} engine
 * @param {Rules} rules
 * @param {Question} question
 * @param {number} work
 * @param {boolean} timeIsUp
 */
function attempt(engine, rules, question, work, timeIsUp) {
  const position = /** @type {const} */ ([`${rules.columns}x${rules.rows}`, rules.pop_out, question.moves]);
  switch (question.want) {
    case 'best':
      return engine.choose(...position, 'perfect', 0, work, timeIsUp);
    case 'move':
      return engine.choose(...position, question.level, question.seed, work, timeIsUp, rules.start === 'swap');
    case 'swap':
      return engine.wantsSwap(...position, question.level, question.seed, work, timeIsUp);
  }
  const assessment = engine.assess(...position, work);
  const { exact, value } = assessment;
  assessment.free();
  if (exact) return { score: Math.sign(value) * (WON - (movesToWin(...position, value) ?? 0)), isEstimate: false };
  return timeIsUp ? { score: value, isEstimate: true } : undefined;
}

/** @param {Question} question */
function booksFor(question) {
  const ply = question.moves.length;
  return [
    ...(question.want === 'move' && ply <= LAST_MOVED_PLY ? [BOOKS.moves] : []),
    ...(ply <= LAST_SCORED_PLY ? [BOOKS.scores] : []),
  ];
}

/**
 * @param {Engine} engine
 * @param {URL} book
 */
function loadBook(engine, book) {
  const load = async () => engine.loadBook(new Uint8Array(await (await downloadFile(book)).arrayBuffer()));
  if (!books.has(book)) books.set(book, load());
  return books.get(book);
}

/** A timer would do, but browsers hold it back for 4 ms. */
function letMessagesIn() {
  ticks.port2.postMessage(null);
  return new Promise((resolve) => sleepers.push(resolve));
}

/** @param {Reply | null} message */
function reply(message) {
  self.postMessage(message);
}
