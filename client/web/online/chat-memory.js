// How far each room's chat has been read. What the other player wrote is theirs to erase, so only a checksum is kept.
import { load, save } from '../ui/storage.js';
/** @import { ChatLine } from '../wire.js' */

const ROOMS_KEPT = 100;

/**
 * How many of the players' lines have been on screen in this browser.
 * @param {string} room
 * @param {ChatLine[]} lines
 */
export function linesRead(room, lines) {
  const [, mark] = marks().find((kept) => kept?.[0] === room) ?? [];
  return lines.map((_, index) => checksum(lines.slice(0, index + 1))).lastIndexOf(mark ?? NaN) + 1;
}

/**
 * @param {string} room
 * @param {ChatLine[]} lines The players' lines, up to one that has been seen.
 */
export function noteLinesRead(room, lines) {
  save('chatRead', [[room, checksum(lines)], ...marks().filter((kept) => kept?.[0] !== room)].slice(0, ROOMS_KEPT));
}

function marks() {
  return load('chatRead', /** @type {[string, number][]} */ ([]));
}

/**
 * It covers the last three lines, since one alone is often said twice.
 * @param {ChatLine[]} lines
 */
function checksum(lines) {
  const text = lines.slice(-3).map((line) => line.text).join('\n');
  return [...text].reduce((sum, character) => (31 * sum + character.charCodeAt(0)) % 999_983, 0);
}
