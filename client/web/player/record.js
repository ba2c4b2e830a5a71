import { shownName } from '../game/names.js';
import { botMark } from '../ui/bot-mark.js';
import { button, h, isolated, setChildren } from '../ui/dom.js';
/** @import { Overview, Tally } from '../wire.js' */

const SHOWN_AT_FIRST = 8;
const OUTCOMES = /** @type {const} */ (['won', 'tied', 'lost']);

/** The card with the player's record, in all and against each opponent. */
export function createRecord() {
  const totals = h('ul', { class: 'totals', 'aria-label': 'In all' });
  const list = h('ul', { class: 'opponents', 'aria-label': 'Against each opponent', tabindex: -1 });
  const title = h('h2', {}, 'Your record');
  const showAll = button('Show all opponents', unfold, 'quiet');
  const element = h('section', { class: 'card' });
  /** @type {Pick<Overview, 'record' | 'opponents'> | undefined} */
  let shown;
  let most = SHOWN_AT_FIRST;

  /** @param {Overview} overview */
  function show({ record, opponents }) {
    if (JSON.stringify({ record, opponents }) !== JSON.stringify(shown)) draw((shown = { record, opponents }));
    return element;
  }

  /** @param {Pick<Overview, 'record' | 'opponents'>} standings */
  function draw({ record, opponents }) {
    totals.replaceChildren(...OUTCOMES.map((outcome) => h('li', {}, h('b', {}, record[outcome].toLocaleString('en')), ` ${outcome}`)));
    list.replaceChildren(...opponents.slice(0, most).map((other) => h('li', {}, h('b', {}, ...botMark(other.bot), isolated(shownName(other.name))), ' ', inWords(other))));
    setChildren(element, [title, totals, opponents.length > 0 && list, opponents.length > most && showAll]);
  }

  function unfold() {
    most = Infinity;
    if (shown) draw(shown);
    list.focus({ preventScroll: true });
  }

  return { show };
}

/** @param {Tally} tally */
function inWords(tally) {
  return h('span', { class: 'hint' }, OUTCOMES.map((outcome) => `${tally[outcome].toLocaleString('en')}\u00a0${outcome}`).join(' · '));
}
