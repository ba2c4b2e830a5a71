import { challengeButton } from '../challenge/sending.js';
import { markedName, shownName } from '../game/names.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
/** @import { Opponent, Overview, Tally } from '../wire.js' */

const SHOWN_AT_FIRST = 8;
const OUTCOMES = /** @type {const} */ (['won', 'tied', 'lost']);

/** The card with the player's record, in all and against each opponent. */
export function createRecord() {
  const totals = h('ul', { class: 'totals', 'aria-label': 'In all' });
  const list = h('ul', { class: 'opponents', 'aria-label': 'Against each opponent', tabindex: -1 });
  const title = h('h2', {}, 'Your record');
  const showAll = button('Show all opponents', unfold, 'quiet');
  const element = h('section', { class: 'card' });
  /** @type {Overview | undefined} */
  let shown;
  let most = SHOWN_AT_FIRST;

  /** @param {Overview} overview */
  function show(overview) {
    const { record, opponents } = (shown = overview);
    setText(totals, ...OUTCOMES.map((outcome) => h('li', {}, h('b', {}, record[outcome].toLocaleString('en')), ` ${outcome}`)));
    setText(list, ...opponents.slice(0, most).map(opponentRow));
    setChildren(element, [title, totals, opponents.length > 0 && list, opponents.length > most && showAll], list);
    return element;
  }

  function unfold() {
    most = Infinity;
    if (shown) show(shown);
  }

  return { show };
}

/** @param {Opponent} other */
function opponentRow(other) {
  const name = h('b', { id: `opponent-${other.player}` }, ...markedName(shownName(other.name), other.bot));
  const challenge = challengeButton(other);
  challenge.setAttribute('aria-describedby', name.id);
  return h('li', {}, h('div', {}, name, ' ', inWords(other)), challenge);
}

/** @param {Tally} tally */
function inWords(tally) {
  return h('span', { class: 'hint' }, OUTCOMES.map((outcome) => `${tally[outcome].toLocaleString('en')}\u00a0${outcome}`).join(' · '));
}
