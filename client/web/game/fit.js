// Keeps the board and every open question in the window. The styles say how large a cell should be.
// How much height the words around the board leave for it, only a measurement can tell.
import { onResize } from '../ui/lifetime.js';
import { noteStatusTop } from '../ui/notices.js';

/** From the roomiest, each with the cell size below which the next is tried. styles/fit.css draws them. */
const ARRANGEMENTS = [
  { name: '', leastCell: 44 },
  { name: 'tight', leastCell: 34 },
  { name: 'tight cramped', leastCell: 22 },
  { name: 'tight cramped bare', leastCell: 10 },
];
/** The ordinary board's rows of holes, and its drop buttons. The sizes above are for this height. */
const USUAL_ROWS = 7;
/** Under this, a cell has no room for a word. */
const SMALL_CELL = 40;

const { body, documentElement: root } = document;

/**
 * Fits the screen again whenever the window or one of its parts changes size.
 * @param {AbortSignal} signal
 * @param {Record<'lead' | 'status' | 'stage' | 'toolbar' | 'questions', HTMLElement>} parts
 * @returns {() => void} Fits it now.
 */
export function keepFitted(signal, { lead, status, stage, toolbar, questions }) {
  let fittedAs = '';
  onResize(signal, [lead, toolbar, questions, body], fitIfMoved);
  return fitIfMoved;

  /** Each try restyles the whole page, and most moves shift nothing. */
  function fitIfMoved() {
    if (places() === fittedAs) return;
    fit();
    noteStatusTop(status.offsetTop);
    fittedAs = places();
  }

  function places() {
    const parts = [lead, status, stage, toolbar, questions].map((part) => [part.offsetLeft, part.offsetTop, part.offsetWidth, part.offsetHeight]);
    return `${[innerWidth, root.clientHeight, body.style.cssText, parts]}`;
  }

  function fit() {
    body.style.setProperty('--scrollbar', `${innerWidth - root.clientWidth}px`);
    const rows = Number(body.style.getPropertyValue('--tall')) || USUAL_ROWS;
    for (const { name, leastCell } of ARRANGEMENTS) {
      body.dataset.fit = name;
      body.style.removeProperty('--fitted');
      const ideal = Math.floor(stage.querySelector('.tile')?.getBoundingClientRect().width ?? 0);
      body.style.setProperty('--fitted', `${ideal}px`);
      const fitted = Math.floor(ideal - Math.max(0, ...stacked().map(overhang)) / rows);
      const cell = Math.max(fitted, Math.min(ideal, leastCell, Math.floor((leastCell * USUAL_ROWS) / rows)));
      body.style.setProperty('--fitted', `${cell}px`);
      body.classList.toggle('small-board', cell < SMALL_CELL);
      if (cell === fitted && overhang(lead) <= 0 && overhang(questions) <= 0) return;
    }
  }

  /** The parts that a smaller board brings up into view. A toolbar that has made way for a question may stay below. */
  function stacked() {
    const isAsking = questions.childElementCount > 0 && questions.offsetTop >= stage.offsetTop + stage.offsetHeight;
    const isBeside = questions.offsetLeft >= stage.offsetLeft + stage.offsetWidth;
    return isAsking && !isBeside ? [questions] : [stage, toolbar];
  }
}

/**
 * How far an element reaches below the window, while the page is not scrolled.
 * @param {HTMLElement} element
 */
function overhang(element) {
  return element.offsetTop + element.offsetHeight - root.clientHeight;
}
