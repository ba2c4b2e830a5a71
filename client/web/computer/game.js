// A game against the computer. Another page may load this module on demand, to fill a wait.
import { seatAt } from '../board/discs.js';
import { createEngine } from '../engine/engine.js';
import { createAnalyseLink } from '../game/links.js';
import { loadRules, rules } from '../game/rules.js';
import { createScreen } from '../game/screen.js';
import { createStartOrReset } from '../game/start-or-reset.js';
import { resultText } from '../game/wording.js';
import { button, h, prefersStillness } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';
import { createHint } from './hint.js';
import { LEVELS, USUAL_CHOICE } from './pickers.js';
import { createSettings } from './settings.js';
/** @import { Question } from '../engine/questions.js' */
/** @import { Seat } from '../wire.js' */
/** @import { Choice } from './pickers.js' */

/**
 * All that is needed to carry a game on.
 * @typedef {object} Sitting
 * @property {Choice} choice
 * @property {string} moves
 * @property {number} given How many of the moves were set up, and are nobody's.
 * @property {number} seed
 * @property {{ moves: string, given: number, seat: Seat } | null} cleared The game before, while it can be brought back.
 */

/**
 * @typedef {object} Options
 * @property {Partial<Sitting>} [from]
 * @property {string} [position] The moves that the game was set up with.
 * @property {(sitting: Sitting) => void} [onChange]
 * @property {{ banner: Element, title: string }} [host] For a page that must not be left: what it shows
 *   above the board, and its tab's title. The game then has no link to its analysis.
 */

/** The computer lets a disc fall this long before it drops its own. */
const PAUSE_MS = 250;

/**
 * Loads the rules first. If it rejects, the error's message is a sentence for the reader.
 * @param {AbortSignal} signal
 * @param {Options} options
 */
export async function loadComputerGame(signal, options) {
  await loadRules();
  if (!signal.aborted) showComputerGame(signal, options);
}

/**
 * @param {AbortSignal} signal
 * @param {Options} options
 */
export function showComputerGame(signal, { from = {}, position = '', onChange, host }) {
  const screen = createScreen(signal, { onDrop: drop });
  const engine = createEngine(signal, update);
  const hint = createHint(engine.answer);
  const settings = createSettings(choose, screen.focus);
  const startOrReset = createStartOrReset(() => begin(!started), { undoable: true });
  const restart = button('Restart', () => begin(true), 'primary');
  const undoButton = h('button', { 'data-harmless': true, onclick: undo }, 'Undo');
  const undoResult = button('Undo', undo);
  const hintButton = h('button', { 'data-harmless': true, onclick: askForHint }, 'Hint');
  const bringBackButton = button('Bring back the last game', bringBack);
  const samePosition = button('Play this position again', () => begin(true, choice, position));
  const analyseLink = createAnalyseLink();

  let { choice = USUAL_CHOICE, moves = '', given = 0, seed = newSeed(), cleared = null } = from;
  let started = true;
  let wantsHint = false;
  /** Whether the last thing that the person did was to empty the board. */
  let hasJustCleared = false;
  const pause = new Timer(signal);
  update();

  function turn() {
    return started && !rules.result(moves) ? seatAt(moves.length) : null;
  }

  /** @param {number} column */
  function drop(column) {
    if (turn() !== choice.seat) return;
    hasJustCleared = false;
    setMoves(moves + column);
  }

  /** How many discs there were before the person's last move, or -1 if they have made none. */
  function plyToUndo() {
    const ply = moves.length - (seatAt(moves.length) === choice.seat ? 2 : 1);
    return ply < given ? -1 : ply;
  }

  function undo() {
    if (plyToUndo() >= 0) setMoves(moves.slice(0, plyToUndo()));
    else if (hasJustCleared) bringBack();
  }

  function askForHint() {
    wantsHint = turn() === choice.seat;
    update();
  }

  /** @param {Choice} next */
  function choose(next) {
    if (next.seat !== choice.seat) return begin(true, next);
    choice = next;
    update();
  }

  /**
   * Empties the board, or sets it up. A game in which the person has moved is set aside.
   * @param {boolean} atOnce Whether the next game needs no Start.
   */
  function begin(atOnce, nextChoice = choice, setUp = '') {
    if (plyToUndo() >= 0) [cleared, hasJustCleared] = [{ moves, given, seat: choice.seat }, true];
    screen.spill();
    choice = nextChoice;
    seed = newSeed();
    started = atOnce;
    given = setUp.length;
    setMoves(setUp);
  }

  /** The two games change places, so that this cannot lose one either. */
  function bringBack() {
    if (!cleared) return;
    const earlier = cleared;
    hasJustCleared = false;
    cleared = plyToUndo() >= 0 ? { moves, given, seat: choice.seat } : null;
    choice = { ...choice, seat: earlier.seat };
    started = true;
    given = earlier.given;
    setMoves(earlier.moves);
  }

  /** @param {string} next */
  function setMoves(next) {
    moves = next;
    wantsHint = false;
    if (!prefersStillness()) pause.set(PAUSE_MS, update);
    update();
  }

  function update() {
    /** @type {Question} */
    const question = { want: 'move', moves, level: choice.level, seed };
    const thinking = turn() !== null && turn() !== choice.seat;
    const reply = thinking && !pause.isSet && engine.answer(question);
    if (reply) return setMoves(moves + reply);
    const advice = wantsHint && !engine.failure() ? hint(moves) : null;
    engine.consider(thinking ? [question] : (advice?.needs ?? []));
    render(thinking, advice);
    onChange?.({ choice, moves, given, seed, cleared });
  }

  /**
   * @param {boolean} thinking Whether the computer is to move.
   * @param {ReturnType<typeof hint> | null} advice
   */
  function render(thinking, advice) {
    const result = rules.result(moves);
    const you = choice.seat;
    const card = (/** @type {Seat} */ seat) =>
      seat === you ? { name: 'You', note: `Player ${seat}` } : { name: 'Computer', note: LEVELS[choice.level] };
    const prompt = thinking ? "Computer's turn" : started ? 'Your turn' : 'Press Start to play';
    undoButton.ariaDisabled = String(plyToUndo() < 0 && !hasJustCleared);
    hintButton.ariaDisabled = String(turn() !== you);
    const offersAnalysis = result && !host;
    screen.show({
      moves,
      result,
      turn: turn(),
      you,
      mover: turn() === you ? you : null,
      playable: true,
      seats: [card(1), card(2)],
      status: result ? resultText(result, { you, names: [card(1).name, card(2).name] }) : [prompt],
      title: host?.title ?? (turn() === you ? 'Your turn' : 'Against the computer'),
      lead: [host?.banner],
      pointers: advice?.pointers,
      questions: [engine.failure(), advice?.element],
      toolbar: [offersAnalysis ? analyseLink(moves, you) : undoButton, startOrReset(started), result ? restart : hintButton],
      panels: [offersAnalysis && undoResult, position !== '' && moves !== position && samePosition, cleared && bringBackButton, settings(choice)],
    });
  }
}

function newSeed() {
  return Math.ceil(Math.random() * 2 ** 31);
}
