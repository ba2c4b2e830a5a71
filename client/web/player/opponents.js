import { markedName, shownName } from '../game/names.js';
/** @import { Child } from '../ui/dom.js' */

/**
 * The name of someone whom the player has played. The server may no longer list them.
 * @param {import('../wire.js').Overview} overview
 * @param {string | null | undefined} id
 * @returns {Child[]}
 */
export function opponentIn({ opponents }, id, unlisted = 'a past opponent') {
  const opponent = opponents.find(({ player }) => player === id);
  return opponent ? markedName(shownName(opponent.name), opponent.bot) : [unlisted];
}
