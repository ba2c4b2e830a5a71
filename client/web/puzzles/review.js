// Checks the player's finished games with the solver, one at a time and in its worker. The server lists no game that is still in play.
import { isBest } from '../analysis/faults.js';
import { createFindings } from '../analysis/findings.js';
import { seatAt } from '../board/discs.js';
import { createEngine } from '../engine/engine.js';
import { movesToWin } from '../engine/outlook.js';
import { loadRules } from '../game/rules.js';
import { ORDINARY, isClassicBoard, rulesOf } from '../game/variants.js';
import { counted } from '../game/wording.js';
import { isKeyInUse } from '../online/memory.js';
import { fetchHistory } from '../player/api.js';
import { playerKey, secureKey } from '../player/key.js';
import { partOf } from '../ui/lifetime.js';
import { load } from '../ui/storage.js';
import { changeGames, keepOnly, keptGames } from './checked-games.js';
/** @import { Findings } from '../analysis/findings.js' */
/** @import { Check, KeptGame } from './checked-games.js' */

/** As many as the server lists at once. */
const MOST_GAMES = 200;
/** A mistake is plain if the win that it gives up, or the loss that it allows, is at most so long. */
const PLAIN_MOVES = 6;

/**
 * @typedef {object} Review
 * @property {boolean} isBusy
 * @property {string} text What it is doing, or what has gone wrong. It is empty when all is checked.
 * @property {Element | false} [failure] The engine's, with a button to try again.
 */

/**
 * @param {AbortSignal} signal
 * @param {(review: Review) => void} onChange Called at each step, and after each game.
 */
export async function reviewGames(signal, onChange) {
  const tell = (/** @type {Review} */ review) => signal.aborted || onChange(review);
  tell({ isBusy: true, text: 'Looking for your games…' });
  const problem = await listGames();
  const unchecked = () => keptGames().filter(({ check }) => !check);
  if (unchecked().length) {
    const failed = await loadRules().catch((/** @type {Error} */ error) => error);
    if (failed) return tell({ isBusy: false, text: failed.message });
    if (signal.aborted) return;
    await checkAll(signal, unchecked, tell);
  }
  tell({ isBusy: false, text: problem && `${problem} Your latest games may be missing.` });
}

/** Gives the problem, if there is one. */
async function listGames() {
  await secureKey();
  // The server takes a key with nothing behind it for a guess.
  if (!isKeyInUse()) return '';
  const key = playerKey();
  const answer = await fetchHistory(MOST_GAMES, { key });
  if (!answer.ok) return answer.message;
  // Only the classic board is always judged exactly.
  const games = answer.body.games.filter((game) => isClassicBoard(rulesOf(game))).map((played) => {
    const { room, game, moves, seat, opening, ended_at: endedAt } = played;
    return { id: `${room}/${game}`, at: Date.parse(endedAt), moves, seat, start: rulesOf(played).start, opening: opening ?? 0 };
  });
  // The player may have been erased meanwhile.
  if (load('key', '') === key) keepOnly(games);
  return '';
}

/**
 * @param {AbortSignal} signal
 * @param {() => KeptGame[]} unchecked It is asked after each game, since another tab may be at work too.
 * @param {(review: Review) => unknown} tell
 * @returns {Promise<void>}
 */
function checkAll(signal, unchecked, tell) {
  const life = partOf(signal);
  return new Promise((resolve) => {
    const engine = createEngine(life.signal, ORDINARY, work);
    /** @type {{ game: KeptGame, findings: Findings, text: string } | null} */
    let current = null;
    let hasFailed = false;
    work();

    function work() {
      if (!current) return begin();
      const { game, findings, text } = current;
      const failure = engine.failure();
      if (Boolean(failure) !== hasFailed) tell({ isBusy: true, text: failure ? '' : text, failure });
      hasFailed = Boolean(failure);
      const questions = findings.valuesForGame(game.moves).filter((question) => !engine.answer(question));
      if (questions.length) return engine.consider(questions);
      const check = checkOf(game, findings);
      changeGames((kept) => kept.id === game.id && (kept.check ??= check));
      current = null;
      // The next game may need no search, and the page must breathe between two.
      setTimeout(() => life.signal.aborted || current || begin());
    }

    function begin() {
      const left = unchecked();
      if (!left.length) return resolve(life.abort());
      const [game] = left;
      const text = `Checking your games: ${counted(left.length, 'game')} to go…`;
      current = { game, text, findings: createFindings({ rules: { ...ORDINARY, start: game.start }, opening: game.opening }, engine.answer) };
      tell({ isBusy: true, text });
      work();
    }
  });
}

/**
 * @param {KeptGame} game
 * @param {Findings} findings They have all its values.
 * @returns {Check}
 */
function checkOf({ moves, seat }, findings) {
  const isOwn = (/** @type {{ from: string }} */ { from }) => seatAt(from.length) === seat;
  const own = findings.movesOf(moves).filter((move) => move !== null).filter(isOwn);
  const mistakes = findings.faultsOf(moves).filter(isOwn).map(({ from, before, after }) => {
    const stakes = [before.score > 0 && before, after.score < 0 && after];
    return { ply: from.length, isPlain: stakes.some((value) => value && movesToWin(value) <= PLAIN_MOVES) };
  });
  return { judged: own.length, best: own.filter(isBest).length, mistakes };
}
