import { button, field, h, setChildren, setText } from '../ui/dom.js';
import { drawTree } from './bracket-tree.js';
import { roundName } from './wording.js';
/** @import { EventView } from '../wire.js' */

/** A longer round is shown a part at a time. */
const MOST_MATCHES = 32;
/** The tree reaches back to a round of so many matches, unless the reader chooses another. */
const USUAL_MATCHES = 4;

/**
 * The card with a knock-out's bracket. It scrolls sideways, and opens at the present round.
 * @param {import('./fetching.js').Whole} whole
 * @param {() => void} redraw
 */
export function createBracket(whole, redraw) {
  const from = h('select', { id: 'bracket-from', onchange: choose });
  const part = h('select', { id: 'bracket-part', onchange: redraw });
  const [fromField, partField] = [field('From', from), field('Part', part)];
  const choices = h('div', { class: 'row' });
  const frame = h('div', { class: 'sideways', tabindex: 0, role: 'group', 'aria-label': 'The bracket, which may scroll sideways' });
  const open = button('Show the bracket', choose);
  const title = h('h2', {}, 'Bracket');
  const element = h('section', { class: 'card bracket', tabindex: -1 });
  /** The round that the reader has chosen to start from, counted from 0. @type {number | undefined} */
  let chosen;
  /** The headings of the column to bring into view, and of the one that last was. @type {(Element | undefined)[]} */
  let [present, scrolledTo] = [undefined, undefined];
  const headings = h('div', { class: 'rounds', 'aria-hidden': 'true' });

  /** @param {EventView} message */
  function show(message) {
    const { bracket, rounds } = message;
    if (!bracket || !rounds) return null;
    const round = chosen ?? Math.max(0, Math.min(bracket.length - 1, rounds - 1 - Math.log2(USUAL_MATCHES)));
    // A long round comes in no message, and a room full of phones must not fetch it unasked.
    const view = chosen !== undefined && !bracket[round].length ? whole(message) : message;
    const matches = view.bracket?.[round] ?? [];
    setText(from, ...bracket.map((_, each) => h('option', {}, roundName(view, each + 1))));
    if (from.selectedIndex !== round) from.selectedIndex = round;
    setText(open, chosen === undefined ? 'Show the bracket' : 'Loading the bracket…');
    if (matches.length) draw(view, round, matches);
    setChildren(choices, [bracket.length > 1 && fromField, matches.length > MOST_MATCHES && partField]);
    setChildren(element, [title, choices.hasChildNodes() && choices, matches.length ? frame : open], element);
    return element;
  }

  /**
   * @param {EventView} view
   * @param {number} round
   * @param {import('../wire.js').EventMatch[]} matches
   */
  function draw(view, round, matches) {
    const size = Math.min(matches.length, MOST_MATCHES);
    const parts = matches.length / size;
    const own = Math.floor(matches.findIndex((match) => view.you && match.entrants.includes(view.you.entrant)) / size);
    setText(part, ...Array.from({ length: parts }, (_, each) => h('option', { selected: each === own }, `${each + 1} of ${parts}${each === own ? ' (yours)' : ''}`)));
    setText(headings, ...Array.from({ length: Math.log2(size) + 1 }, (_, later) => h('b', {}, roundName(view, round + later + 1))));
    const tree = drawTree(view, { round, size, part: part.selectedIndex });
    if (!tree.isEqualNode(frame.lastChild)) setChildren(frame, [headings, tree]);
    present = headings.children[chosen === undefined ? (view.bracket?.length ?? 0) - 1 - round : 0];
  }

  function choose() {
    chosen = from.selectedIndex;
    redraw();
  }

  /** For once the card is in the document. Between rounds, the scrolling is the reader's. */
  function scrollToPresent() {
    if (!(present instanceof HTMLElement) || !frame.isConnected || present === scrolledTo) return;
    scrolledTo = present;
    frame.scrollLeft = present.offsetLeft + present.offsetWidth - frame.clientWidth;
  }

  return { show, scrollToPresent };
}
