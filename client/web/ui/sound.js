import { icon, iconButton } from './icons.js';
import { load, save } from './storage.js';

/** Each note is a pitch in hertz, a start and a length in seconds. */
const TUNES = {
  drop: [[210, 0.2, 0.09], [260, 0.32, 0.04]],
  notice: [[660, 0, 0.12], [880, 0.1, 0.2]],
  win: [[523, 0.4, 0.2], [659, 0.52, 0.2], [784, 0.64, 0.2], [1047, 0.76, 0.45]],
  end: [[440, 0.4, 0.25], [330, 0.6, 0.4]],
  spill: [[240, 0.1, 0.05], [200, 0.17, 0.05], [270, 0.22, 0.05], [180, 0.3, 0.08]],
};
const VOLUME = 0.12;

/** @type {AudioContext | undefined} */
let audio;

// Browsers let sound start only from a gesture.
for (const gesture of ['click', 'keydown']) addEventListener(gesture, wake, { capture: true });

/** @param {keyof TUNES} tune */
export function playSound(tune) {
  if (!audio || isMuted()) return;
  for (const [frequency, delay, length] of TUNES[tune]) {
    const start = audio.currentTime + delay;
    const note = new OscillatorNode(audio, { type: 'triangle', frequency });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + length);
    note.connect(envelope).connect(audio.destination);
    note.start(start);
    note.stop(start + length);
  }
}

export function muteButton() {
  const toggle = iconButton('sound', 'Mute sounds', () => {
    save('muted', !isMuted());
    wake();
    draw();
  });
  function draw() {
    toggle.setAttribute('aria-pressed', String(isMuted()));
    toggle.replaceChildren(icon(isMuted() ? 'silence' : 'sound'));
  }
  draw();
  return toggle;
}

function isMuted() {
  return load('muted', false);
}

function wake() {
  if (isMuted() || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== 'running') audio.resume().catch(() => {});
}
