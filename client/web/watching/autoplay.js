import { h, setText } from '../ui/dom.js';

/** In moves a second. */
export const SPEEDS = [0.5, 1, 2, 4];
/** How long a looping replay rests on its result. */
const RESULT_MS = 4000;

/**
 * Plays a finished game by itself. A step by hand goes through `stepTo`, which stops it.
 * @param {number} length How many moves the game has.
 * @param {(ply: number) => void} onStep Gets the number of discs to show.
 * @param {{ speed?: number, loops?: boolean }} [options]
 */
export function createAutoplay(length, onStep, { speed = 1, loops = false } = {}) {
  const toggle = h('button', { class: 'play-pause', 'data-harmless': true, onclick: () => (timer ? pause() : play()) }, 'Play');
  const options = SPEEDS.map((each) => h('option', { value: each, selected: each === speed }, `${each}×`));
  const speedPicker = h('select', { id: 'speed', onchange: () => timer && wait() }, ...options);
  let ply = length;
  let timer = 0;

  function play() {
    setText(toggle, 'Pause');
    advance();
  }

  function pause() {
    clearTimeout(timer);
    timer = 0;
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
    clearTimeout(timer);
    timer = setTimeout(advance, ply < length ? 1000 / Number(speedPicker.value) : RESULT_MS);
  }

  return { toggle, speedPicker, play, stepTo };
}
