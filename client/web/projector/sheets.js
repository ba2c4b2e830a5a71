import { button, h, isShortcut, setChildren, setText } from '../ui/dom.js';
import { Timer } from '../ui/lifetime.js';

/** @typedef {{ title: string, legend?: string, draw: () => Element }} Sheet */

export const TURN_MS = 8000;
/** @type {Record<string, number | undefined>} */
const KEYS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

/**
 * The side of a slide that lists people. With more than one sheet it turns by itself, and by the keys of a presenter's remote.
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
export function createSheets(signal, redraw) {
  const [title, legend] = [h('b'), h('span')];
  const next = button('', () => turn(1), 'quiet');
  const head = h('div', { class: 'sheet-head' });
  const element = h('div', { class: 'sheet' });
  const timer = new Timer(signal);
  let [index, count] = [0, 1];
  addEventListener('keydown', (event) => isShortcut(event) && KEYS[event.key] && turn(KEYS[event.key] ?? 0), { signal });

  /** @param {Sheet[]} sheets */
  function show(sheets) {
    count = sheets.length;
    if (index >= count) index = 0;
    const sheet = sheets[index];
    setText(title, sheet.title);
    setText(legend, sheet.legend);
    setText(next, `Page ${index + 1} of ${count}`);
    setChildren(head, [title, count > 1 && next, legend]);
    setChildren(element, [head, sheet.draw()]);
    if (count > 1 && !timer.isSet) timer.set(TURN_MS, () => turn(1));
    return element;
  }

  /** @param {number} step */
  function turn(step) {
    timer.clear();
    index = (index + step + count) % count;
    redraw();
  }

  return { show };
}
