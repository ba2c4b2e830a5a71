// This browser's name, seats and finished games.
import { load, recall, remember, save } from '../ui/storage.js';
/** @import { Seat, State } from '../wire.js' */

/** @typedef {{ room: string, token: string, over: boolean }} HeldSeat */
/** @typedef {{ room: string, game: number, opponent: string, outcome: string }} PastGame */

const SEATS_KEPT = 100;
const GAMES_KEPT = 20;

export function savedName() {
  return load('name', '');
}

/** @param {string} name */
export function saveName(name) {
  save('name', name);
}

/** Newest first. */
export function heldSeats() {
  return load('seats', /** @type {HeldSeat[]} */ ([])).filter((seat) => typeof seat?.token === 'string');
}

/** Newest first. */
export function pastGames() {
  return load('games', /** @type {PastGame[]} */ ([])).filter((game) => typeof game?.opponent === 'string');
}

/**
 * This tab's own token comes before the browser's, so that two tabs can hold the two seats.
 * @param {string} room
 */
export function tokenFor(room) {
  const ofBrowser = heldSeats().find((seat) => seat.room === room)?.token;
  return recall('token') || load(`token.${room}`, '', 'sessionStorage') || ofBrowser || null;
}

/**
 * @param {string} room
 * @param {string} token
 */
export function keepToken(room, token) {
  setTabToken(room, token);
  const seats = heldSeats();
  if (seats.some((seat) => seat.room === room)) return;
  save('seats', [{ room, token, over: false }, ...seats].slice(0, SEATS_KEPT));
}

/**
 * @param {string} room
 * @param {string} token One that the server does not know.
 */
export function dropToken(room, token) {
  setTabToken(room, '');
  save('seats', heldSeats().filter((seat) => seat.token !== token));
}

/** @param {string} room One that has expired. */
export function forgetRoom(room) {
  save('seats', heldSeats().filter((seat) => seat.room !== room));
}

/**
 * Notes whether a room's game is finished, for the start page.
 * @param {State} state
 * @param {Seat} seat
 */
export function noteProgress({ room, game, players, result }, seat) {
  const seats = heldSeats();
  const held = seats.find((held) => held.room === room);
  if (!held || held.over === Boolean(result)) return;
  save('seats', [{ ...held, over: Boolean(result) }, ...seats.filter((other) => other !== held)]);
  if (!result) return;
  const outcome = result.winner ? (result.winner === seat ? 'Won' : 'Lost') : 'Tied';
  const past = { room, game, opponent: players[2 - seat]?.name ?? '', outcome };
  const others = pastGames().filter((other) => other.room !== room || other.game !== game);
  save('games', [past, ...others].slice(0, GAMES_KEPT));
}

/**
 * @param {string} room
 * @param {string} token
 */
function setTabToken(room, token) {
  remember('token', token);
  save(`token.${room}`, token, 'sessionStorage');
}
