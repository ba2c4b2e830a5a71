// A player's finished game, in words.
import { markedName, shownName } from '../game/names.js';
/** @import { PlayedGame } from '../wire.js' */

/** @param {PlayedGame} game */
export function outcomeOf({ result, seat }) {
  return result.winner ? (result.winner === seat ? 'Won' : 'Lost') : 'Tied';
}

/** @param {PlayedGame} game */
export function opponentOf({ players, seat, bots }) {
  return markedName(shownName(players[2 - seat]), bots?.[2 - seat]);
}
