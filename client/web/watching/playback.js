import { seatAt } from '../board/discs.js';
import { createStepper } from '../game/stepper.js';
import { endingText, turnText } from '../game/wording.js';
import { h, setText } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';

/** @typedef {Pick<import('../game/screen.js').ScreenView, 'moves' | 'result' | 'turn' | 'status'>} Position */

/** In moves a second. */
export const SPEEDS = [0.5, 1, 2, 4];
/** How long a looping replay rests on its result. */
const RESULT_MS = 4000;

/**
 * Goes through a finished game, by itself or by hand. A step by hand stops it.
 * @param {AbortSignal} signal
 * @param {import('../wire.js').FinishedGame} game
 * @param {(position: Position) => void} onStep
 * @param {{ speed?: number, loops?: boolean }} [options]
 */
export function createPlayback(signal, { moves, result, players, event }, onStep, { speed = 1, loops = false } = {}) {
  const { length } = moves;
  const people = { names: players };
  const stepper = createStepper(signal, stepTo);
  const toggle = h('button', { class: 'play-pause', 'data-harmless': true, onclick: () => (timer.isSet ? pause() : play()) }, 'Play');
  const options = SPEEDS.map((each) => h('option', { value: each, selected: each === speed }, `${each}×`));
  const speedPicker = h('select', { id: 'speed', onchange: () => timer.isSet && wait() }, ...options);
  let ply = length;
  const timer = new Timer(signal);

  function play() {
    setText(toggle, 'Pause');
    advance();
  }

  function pause() {
    timer.clear();
    setText(toggle, 'Play');
  }

  /** @param {number} target */
  function stepTo(target) {
    pause();
    show(target);
  }

  function advance() {
    show(ply < length ? ply + 1 : 0);
    if (ply < length || loops) wait();
    else pause();
  }

  function wait() {
    timer.set(ply < length ? 1000 / Number(speedPicker.value) : RESULT_MS, advance);
  }

  /** @param {number} target */
  function show(target) {
    ply = target;
    stepper.show(ply, length);
    const turn = seatAt(ply);
    onStep(ply < length ? { moves: moves.slice(0, ply), turn, status: turnText(turn, people) } : { moves, result, status: endingText({ moves, event }, result, people) });
  }

  return { toggle, speedPicker, stepper: stepper.show(ply, length), play, stepTo };
}
