import { h } from '../ui/dom.js';
import { load, save } from '../ui/storage.js';
import { rulesQuery } from './variants.js';
/** @import { Seat } from '../wire.js' */
/** @import { Game } from './variants.js' */

/**
 * A game in a link, such as `moves=4453&board=9x7`.
 * @param {Game} game
 */
export function gameQuery(game) {
  const opening = game.rules?.start === 'balanced' && game.opening;
  return `moves=${game.moves}${rulesQuery(game)}${opening ? `&opening=${opening}` : ''}`;
}

/** The link from a finished game to its analysis. Given the reader's seat, the analysis calls that side "You". */
export function createAnalyseLink() {
  const link = h('a', { class: 'button' }, 'Analyse');
  return (/** @type {Game} */ game, /** @type {Seat | null} */ you = null) => {
    link.href = `/analysis?${gameQuery(game)}`;
    link.onclick = link.onauxclick = link.oncontextmenu = () => you && save('analysed', { moves: game.moves, you });
    return link;
  };
}

/**
 * The reader's seat in a game whose Analyse link they followed. It is not in the address, since a
 * link that is passed on has another reader.
 * @param {string} moves
 * @returns {Seat | null}
 */
export function seatPlayed(moves) {
  const analysed = load('analysed', { moves: '', you: null });
  return analysed.moves === moves ? analysed.you : null;
}
