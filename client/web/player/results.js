// A player's finished game, in words.
import { markedName, shownName } from '../game/names.js';
import { counted } from '../game/wording.js';
/** @import { PlayedGame } from '../wire.js' */

/** @param {PlayedGame} game */
export function outcomeOf({ result, seat }) {
  return result.winner ? (result.winner === seat ? 'Won' : 'Lost') : 'Tied';
}

/** @param {PlayedGame} game */
export function opponentOf({ players, seat, bots }) {
  return markedName(shownName(players[2 - seat]), bots?.[2 - seat]);
}

/**
 * "just now", "5 minutes ago" or "2 days ago", by this device's date.
 * @param {string} time
 */
export function ago(time) {
  const minutes = (Date.now() - Date.parse(time)) / 60_000;
  const [length, unit] = minutes >= 1440 ? [1440, 'day'] : minutes >= 60 ? [60, 'hour'] : [1, 'minute'];
  return minutes >= 1 ? `${counted(Math.floor(minutes / length), unit)} ago` : 'just now';
}
