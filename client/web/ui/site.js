// What every page has around its content.
import '../online/withdrawals.js';
import { watchIfReturning } from '../waiting/on-demand.js';
import { button, h } from './dom.js';
import { openRules } from './help.js';
import './offline-copy.js';
import './slips.js';
import { muteButton } from './sound.js';

/**
 * Fills the header of a Connect Four page.
 * @param {{ newGame?: boolean }} [options] Whether it links to the start page.
 */
export function showNavigation({ newGame = true } = {}) {
  const links = newGame ? [h('a', { class: 'button quiet', href: '/' }, 'New game')] : [];
  document.querySelector('.masthead nav')?.replaceChildren(...links, button('How to play', openRules, 'quiet'), muteButton());
  watchIfReturning();
}
