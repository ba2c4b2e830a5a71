import { h } from '../ui/dom.js';
import { partOf } from '../ui/lifetime.js';
import { createGameCard } from './game-card.js';
/** @import { Reading } from '../online/reading.js' */

/**
 * Live boards, each of which opens its game when it is clicked.
 * @param {AbortSignal} signal
 * @param {(room: string) => boolean} [leadsToSeat]
 * @returns {(readings: (Reading | undefined)[]) => HTMLElement[]} A place whose next game has yet to arrive keeps its last.
 */
export function createPlaces(signal, leadsToSeat) {
  /** A place's card is used again by the next game there. @type {ReturnType<typeof createPlace>[]} */
  const places = [];

  function createPlace() {
    const life = partOf(signal);
    const card = createGameCard(life.signal);
    return { life, card, link: h('a', { class: 'game-link' }, card.element) };
  }

  return (readings) => {
    places.splice(readings.length).forEach(({ life }) => life.abort());
    readings.forEach((reading, index) => {
      if (!reading) return;
      const { card, link } = (places[index] ??= createPlace());
      link.href = `/r/${reading.state.room}${leadsToSeat?.(reading.state.room) ? '' : '?watch'}`;
      card.showRoom(reading);
    });
    return places.flatMap(({ link }) => link);
  };
}
