// What every page has around its content.
import { h } from './dom.js';
import { helpButton } from './help.js';
import './slips.js';
import { muteButton } from './sound.js';

// Only a secure origin has service workers. A page works without one, so a refusal is no error.
addEventListener('load', async () => {
  try {
    await navigator.serviceWorker.register('/service-worker.js');
  } catch {
    // No offline copy, then.
  }
});

/**
 * Fills the header of a Connect Four page.
 * @param {{ newGame?: boolean }} [options] Whether it links to the start page.
 */
export function showNavigation({ newGame = true } = {}) {
  const links = newGame ? [h('a', { class: 'button quiet', href: '/' }, 'New game')] : [];
  document.querySelector('.masthead nav')?.replaceChildren(...links, helpButton(), muteButton());
}
