// A game against the computer. Another page may load this module on demand, to fill a wait.
import { plyBeforeLastOf, seatAt } from '../board/discs.js';
import { createEngine } from '../engine/engine.js';
import { canSwap, createChoices } from '../game/choices.js';
import { createAnalyseLink } from '../game/links.js';
import { resultOfGame, setUpGame } from '../game/own-game.js';
import { loadRules, openingOf } from '../game/rules.js';
import { createScreen } from '../game/screen.js';
import { createStartOrReset } from '../game/start-or-reset.js';
import { firstOwnPly } from '../game/variants.js';
import { otherSeat, resultText } from '../game/wording.js';
import { button, h, prefersStillness } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { createHint } from './hint.js';
import { USUAL_CHOICE, levelName } from './pickers.js';
import { createSettings } from './settings.js';
/** @import { OwnGame } from '../game/own-game.js' */
/** @import { Seat } from '../wire.js' */
/** @import { Choice } from './pickers.js' */

/**
 * All that is needed to carry a game on. Its seats are the person's at the start, before any swap.
 * @typedef {object} SavedGame
 * @property {Choice} choice
 * @property {OwnGame} game
 * @property {number} seed It also picks a balanced opening.
 * @property {{ game: OwnGame, seat: Seat } | null} cleared The game before, while it can be brought back.
 */

/**
 * @typedef {object} Options
 * @property {import('../game/variants.js').Rules} rules
 * @property {Partial<SavedGame>} [from]
 * @property {string} [position] The moves that the game was set up with.
 * @property {(saved: SavedGame) => void} [onChange]
 * @property {{ banner: Element, title: string }} [host] For a page that must not be left: what it shows
 *   above the board, and its tab's title. The game then has no link to its analysis.
 */

/** The computer lets a disc fall this long before it moves. */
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
export function showComputerGame(signal, { rules, from = {}, position = '', onChange, host }) {
  const screen = createScreen(signal, { onMove: (move) => turn() === you() && make(move) });
  const engine = createEngine(signal, rules, update);
  const hint = createHint(rules, engine.answer);
  const settings = createSettings(rules, choose, screen.focus);
  const choices = createChoices({ swap, callTie: () => make('tie') });
  const startOrReset = createStartOrReset(() => begin(!started), { undoable: true });
  const restart = button('Restart', playAgain, 'primary');
  const undoButton = h('button', { 'data-harmless': true, onclick: undo }, 'Undo');
  const undoResult = button('Undo', undo);
  const hintButton = h('button', { 'data-harmless': true, onclick: askForHint }, 'Hint');
  const bringBackButton = button('Bring back the last game', bringBack);
  const samePosition = button('Play this position again', () => begin(true, choice, position));
  const analyseLink = createAnalyseLink();

  let { choice = USUAL_CHOICE, seed = newSeed(), game = setUpGame(rules, openingOf(rules, seed)), cleared = null } = from;
  let started = true;
  let wantsHint = false;
  /** Whether the last thing that the person did was to empty the board. */
  let hasJustCleared = false;
  const pause = new Timer(signal);
  update();

  function you() {
    return game.swapped ? otherSeat(choice.seat) : choice.seat;
  }

  function turn() {
    return started && !resultOfGame(game) ? seatAt(game.moves.length) : null;
  }

  /** @param {string} move A move of the side to move, or `tie`. */
  function make(move) {
    if (turn() === you()) hasJustCleared = false;
    setGame(move === 'tie' ? { ...game, tied: true } : { ...game, moves: game.moves + move });
  }

  function swap() {
    notify(turn() === you() ? 'You have swapped: you are now Player 1, with red.' : 'The computer has swapped: you are now Player 2, with black.');
    setGame({ ...game, swapped: true });
  }

  /** The game before the person's last move, if they have made one. */
  function undone() {
    if (game.tied && seatAt(game.moves.length) === you()) return { ...game, tied: false };
    const ply = plyBeforeLastOf(game.moves, you());
    return ply < firstOwnPly(game) ? null : { ...game, moves: game.moves.slice(0, ply), tied: false };
  }

  function undo() {
    const earlier = undone();
    if (earlier) setGame(earlier);
    else if (hasJustCleared) bringBack();
  }

  function askForHint() {
    wantsHint = turn() === you();
    update();
  }

  /** @param {Choice} next A balanced opening stays, to be played from its other side. */
  function choose(next) {
    if (next.seat !== choice.seat) return begin(true, next, rules.start === 'balanced' ? game.moves.slice(0, game.opening) : '');
    choice = next;
    update();
  }

  /** A balanced opening is played from both sides. */
  function playAgain() {
    if (rules.start !== 'balanced') return begin(true);
    const opening = game.moves.slice(0, game.opening);
    begin(true, { ...choice, seat: otherSeat(choice.seat) }, cleared?.game.moves.startsWith(opening) ? '' : opening);
  }

  /**
   * Empties the board, or sets it up. A game in which the person has moved is set aside.
   * @param {boolean} atOnce Whether the next game needs no Start.
   */
  function begin(atOnce, nextChoice = choice, setUp = '') {
    if (undone()) [cleared, hasJustCleared] = [{ game, seat: choice.seat }, true];
    screen.spill();
    choice = nextChoice;
    seed = newSeed();
    started = atOnce;
    setGame(setUpGame(rules, atOnce ? setUp || openingOf(rules, seed) : ''));
  }

  /** The two games change places, so that this cannot lose one either. */
  function bringBack() {
    if (!cleared) return;
    const earlier = cleared;
    hasJustCleared = false;
    cleared = undone() && { game, seat: choice.seat };
    choice = { ...choice, seat: earlier.seat };
    started = true;
    setGame(earlier.game);
  }

  /** @param {OwnGame} next */
  function setGame(next) {
    game = next;
    wantsHint = false;
    if (!prefersStillness()) pause.set(PAUSE_MS, update);
    update();
  }

  function update() {
    const about = { moves: game.moves, level: choice.level, seed };
    const thinking = turn() === otherSeat(you());
    const swaps = canSwap(game) && engine.answer({ want: 'swap', ...about });
    const reply = engine.answer({ want: 'move', ...about });
    if (thinking && !pause.isSet && swaps) return swap();
    if (thinking && !pause.isSet && swaps === false && reply) return make(reply);
    const advice = wantsHint && !engine.failure() ? hint(game) : null;
    engine.consider(thinking ? [{ want: swaps === false ? 'move' : 'swap', ...about }] : (advice?.needs ?? []));
    render(thinking, advice);
    onChange?.({ choice, game, seed, cleared });
  }

  /**
   * @param {boolean} thinking Whether the computer is to move.
   * @param {ReturnType<typeof hint> | null} advice
   */
  function render(thinking, advice) {
    const result = resultOfGame(game);
    const isYourTurn = turn() === you();
    const card = (/** @type {Seat} */ seat) =>
      seat === you() ? { name: 'You', note: `Player ${seat}` } : { name: 'Computer', note: levelName(choice.level, rules) };
    const prompt = thinking ? "Computer's turn" : started ? 'Your turn' : 'Press Start to play';
    undoButton.ariaDisabled = String(!undone() && !hasJustCleared);
    hintButton.ariaDisabled = String(!isYourTurn);
    const offersAnalysis = result && !host;
    screen.show({
      ...game,
      result,
      turn: turn(),
      you: you(),
      mover: isYourTurn ? you() : null,
      playable: true,
      seats: [card(1), card(2)],
      status: result ? resultText(result, { you: you(), names: [card(1).name, card(2).name] }) : [prompt],
      title: host?.title ?? (isYourTurn ? 'Your turn' : 'Against the computer'),
      lead: [host?.banner],
      pointers: advice?.pointers,
      questions: [engine.failure(), isYourTurn && choices(game), advice?.element],
      toolbar: [offersAnalysis ? analyseLink(game, you()) : undoButton, startOrReset(started), result ? restart : hintButton],
      panels: [offersAnalysis && undoResult, position !== '' && game.moves !== position && samePosition, cleared && bringBackButton, settings(choice)],
    });
  }
}

function newSeed() {
  return Math.ceil(Math.random() * 2 ** 31);
}
