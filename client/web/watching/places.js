import { h, setChildren } from '../ui/dom.js';
import { createLinkedCard } from './game-card.js';
/** @import { Reading } from './game-card.js' */

/**
 * Live boards side by side. Whoever places them sets `--cell`.
 * @param {string} className
 */
export function createPlaces(className) {
  const element = h('div', { class: className });
  /** One for each place, used again by the next game there. @type {ReturnType<typeof createLinkedCard>[]} */
  const cards = [];

  /**
   * @param {(Reading | undefined)[]} places A place whose next game has yet to arrive keeps its last.
   * @param {boolean} isConnected
   */
  function show(places, isConnected) {
    places.forEach((reading, index) => reading && (cards[index] ??= createLinkedCard()).showRoom(reading, isConnected));
    cards.slice(places.length).forEach((card) => card.rest());
    setChildren(element, places.map((reading, index) => (reading || cards[index]?.element.parentNode) && cards[index].element));
  }

  return { element, show };
}
