// A game against the computer.
import { seatAt } from '../board/discs.js';
import { createHint } from '../computer/hint.js';
import { createSettings } from '../computer/settings.js';
import { createEngine } from '../engine/engine.js';
import { createAnalyseLink } from '../game/links.js';
import { createScreen } from '../game/screen.js';
import { createStartOrReset } from '../game/start-or-reset.js';
import { withRules } from '../game/with-rules.js';
import { resultText } from '../game/wording.js';
import { button, h, prefersStillness } from '../ui/dom.js';
import { announce } from '../ui/notices.js';
import { recall, remember } from '../ui/storage.js';
/** @import { Question } from '../engine/questions.js' */
/** @import { Seat } from '../wire.js' */

/** The computer lets a disc fall this long before it drops its own. */
const PAUSE_MS = 250;

withRules((rules) => {
  const screen = createScreen({ onDrop: drop });
  const engine = createEngine(update);
  const hint = createHint(engine.answer);
  const settings = createSettings({ onLevel: update, onSeat: () => begin(true) });
  const startOrReset = createStartOrReset(() => begin(!started));
  const restart = button('Restart', () => begin(true), 'primary');
  const undoButton = h('button', { onclick: undo }, 'Undo');
  const undoResult = button('Undo', undo);
  const hintButton = button('Hint', askForHint);
  const analyseLink = createAnalyseLink();

  let moves = rules.problem(recall('moves')) ? '' : recall('moves');
  let seed = Number(recall('seed')) || newSeed();
  let started = true;
  let wantsHint = false;
  /** The timer of the computer's pause, or 0. */
  let pause = 0;
  update();

  function turn() {
    return started && !rules.result(moves) ? seatAt(moves.length) : null;
  }

  /** @param {number} column */
  function drop(column) {
    if (turn() !== settings.seat()) return;
    if (rules.problem(moves + column)) return announce(`Column ${column} is full.`);
    setMoves(moves + column);
  }

  /** How many discs there were before the person's last move: negative if they have made none. */
  function plyToUndo() {
    return moves.length - (seatAt(moves.length) === settings.seat() ? 2 : 1);
  }

  function undo() {
    if (plyToUndo() >= 0) setMoves(moves.slice(0, plyToUndo()));
  }

  function askForHint() {
    wantsHint = turn() === settings.seat();
    update();
  }

  /**
   * Empties the board.
   * @param {boolean} atOnce Whether the next game needs no Start.
   */
  function begin(atOnce) {
    screen.spill();
    seed = newSeed();
    started = atOnce;
    setMoves('');
  }

  /** @param {string} next */
  function setMoves(next) {
    moves = next;
    wantsHint = false;
    clearTimeout(pause);
    pause = prefersStillness() ? 0 : setTimeout(endPause, PAUSE_MS);
    update();
  }

  function endPause() {
    pause = 0;
    update();
  }

  function update() {
    /** @type {Question} */
    const question = { want: 'move', moves, level: settings.level(), seed };
    const thinking = turn() !== null && turn() !== settings.seat();
    const reply = thinking && !pause && engine.answer(question);
    if (reply) return setMoves(moves + reply);
    remember('moves', moves);
    remember('seed', String(seed));
    const hintQuestions = hint.show(wantsHint && !engine.failure() ? moves : null);
    engine.consider(thinking ? [question] : hintQuestions);
    render(thinking);
  }

  /** @param {boolean} thinking Whether the computer is to move. */
  function render(thinking) {
    const result = rules.result(moves);
    const you = settings.seat();
    const card = (/** @type {Seat} */ seat) =>
      seat === you ? { name: 'You', note: `Player ${seat}` } : { name: 'Computer', note: settings.levelName() };
    const prompt = thinking ? "Computer's turn" : started ? 'Your turn' : 'Press Start to play';
    undoButton.ariaDisabled = String(plyToUndo() < 0);
    hintButton.ariaDisabled = String(turn() !== you);
    screen.show({
      moves,
      result,
      turn: turn(),
      you,
      mover: turn() === you ? you : null,
      playable: true,
      seats: [card(1), card(2)],
      status: result ? resultText(result, { you, names: [card(1).name, card(2).name] }) : [prompt],
      title: turn() === you ? 'Your turn' : 'Against the computer',
      overlay: hint.element,
      toolbar: [result ? analyseLink(moves) : undoButton, startOrReset(started), result ? restart : hintButton],
      panels: [engine.failure(), result && undoResult, settings.element],
    });
  }
});

function newSeed() {
  return Math.ceil(Math.random() * 2 ** 31);
}
