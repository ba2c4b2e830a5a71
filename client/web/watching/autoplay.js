import { h, setText } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';

/** In moves a second. */
export const SPEEDS = [0.5, 1, 2, 4];
/** How long a looping replay rests on its result. */
const RESULT_MS = 4000;

/**
 * Plays a finished game by itself. A step by hand goes through `stepTo`, which stops it.
 * @param {AbortSignal} signal
 * @param {number} length How many moves the game has.
 * @param {(ply: number) => void} onStep Gets the number of discs to show.
 * @param {{ speed?: number, loops?: boolean }} [options]
 */
export function createAutoplay(signal, length, onStep, { speed = 1, loops = false } = {}) {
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
    ply = target;
    onStep(ply);
  }

  function advance() {
    ply = ply < length ? ply + 1 : 0;
    onStep(ply);
    if (ply < length || loops) wait();
    else pause();
  }

  function wait() {
    timer.set(ply < length ? 1000 / Number(speedPicker.value) : RESULT_MS, advance);
  }

  return { toggle, speedPicker, play, stepTo };
}
