import { seatAt } from '../board/discs.js';
import { createStepper } from '../game/stepper.js';
import { gameOf } from '../game/variants.js';
import { endingText, subject, turnText } from '../game/wording.js';
import { h, setText } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';

/** @typedef {Pick<import('../game/screen.js').ScreenView, keyof import('../game/variants.js').Game | 'board' | 'result' | 'turn' | 'status'>} Position */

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
export function createPlayback(signal, game, onStep, { speed = 1, loops = false } = {}) {
  const { moves, result, players, opening, swapped } = game;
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
    onStep({ ...gameOf(game), moves: moves.slice(0, ply), ...standing() });
  }

  /** The names are those of the seats at the end, and so after any swap. */
  function standing() {
    if (ply === length) return { result, status: endingText(game, result, people) };
    if (ply < (opening ?? 0)) return { status: ['The opening is being set up'] };
    if (swapped && ply === 0) return { status: [subject(2, people), ' drops the first disc'] };
    const turn = seatAt(ply);
    return { turn, status: swapped && ply === 1 ? [subject(1, people), ' swapped, and took over red'] : turnText(turn, people) };
  }

  return { toggle, speedPicker, stepper: stepper.show(ply, length), play, stepTo };
}
