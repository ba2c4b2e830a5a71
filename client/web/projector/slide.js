// What every slide has. A slide scales to the window and never scrolls.
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { onResize } from '../ui/lifetime.js';
import { fitTexts } from './fit.js';
/** @import { Joining } from '../online/joining.js' */

/**
 * @param {AbortSignal} signal
 * @param {Element[]} heading Its title and the line below that.
 * @param {Element} [corner]
 */
export function createSlide(signal, heading, corner) {
  for (const line of heading) line.classList.add('line');
  const head = h('div', { class: 'slide-head' }, h('div', {}, ...heading), corner);
  const [status, detail] = [h('p', { class: 'line', role: 'status' }), h('p', { class: 'line' })];
  const words = h('div', { class: 'words' }, status, detail);
  const fullScreen = document.fullscreenEnabled && button('Full screen', () => document.documentElement.requestFullscreen().catch(() => {}), 'quiet');
  const [stage, foot] = [h('div', { class: 'slide-stage' }), h('div', { class: 'slide-foot' })];
  const element = h('div', { class: 'slide' });
  onResize(signal, [], () => fitTexts(element));

  /**
   * @param {Element} feature
   * @param {Element | false} sheet Without one, the feature has the whole width.
   * @param {(Element | false)[]} extras For the foot.
   */
  function show(feature, sheet, extras) {
    setChildren(stage, [feature]);
    setChildren(foot, [words, ...extras, fullScreen]);
    setChildren(element, [head, stage, sheet, foot]);
    if (!element.isConnected) mount(element);
    fitTexts(element);
  }

  return { element, words, status, detail, show };
}

/**
 * The QR code and the code, large enough for the back of a room.
 * @param {string} instruction It goes on with the site's address.
 */
export function createWelcome(instruction) {
  const [address, code, steps] = [h('b'), h('p', { class: 'code' }), h('div')];
  const how = h('p', {}, instruction, address);
  const element = h('div', { class: 'welcome' });

  /** @param {Joining} ways */
  function show(ways) {
    setText(address, new URL(ways.url).host);
    setText(code, ways.code);
    setChildren(steps, [how, code, ways.warning]);
    setChildren(element, [ways.qr, steps]);
    return element;
  }

  return { element, show };
}
