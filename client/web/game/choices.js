// What the side to move can sometimes do in place of a move.
import { stacksAfter } from '../board/discs.js';
import { button, h } from '../ui/dom.js';
import { rulesOf } from './variants.js';
/** @import { Game } from './variants.js' */

/** @param {Game} game One that is in play. */
export function canSwap({ rules, moves, opening, swapped }) {
  return rules?.start === 'swap' && moves.length === 1 && !swapped && !opening;
}

/** @param {Game} game One that is in play. Only in PopOut can its board be full. */
export function canCallTie(game) {
  const { columns, rows } = rulesOf(game);
  return stacksAfter(game.moves, columns).every((stack) => stack.length === rows);
}

/**
 * @param {{ swap: () => unknown, callTie: () => unknown }} actions
 * @returns {(game: Game) => Element | false} The prompt for a reader who is to move, if there is one.
 */
export function createChoices({ swap, callTie }) {
  const prompt = (/** @type {string} */ text, /** @type {Element} */ action) => h('div', { class: 'card prompt' }, h('p', {}, text), action);
  const swapping = prompt('Move, or swap seats and take over the red disc.', button('Swap', swap));
  const tying = prompt('The board is full. Pop a disc, or end the game.', button('Call a tie', callTie));
  return (game) => (canSwap(game) && swapping) || (canCallTie(game) && tying);
}
