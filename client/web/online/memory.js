// This browser's name, seats, finished games and muted chats.
import { load, recall, remember, save } from '../ui/storage.js';
import { isCalledOff } from './summary.js';
/** @import { Seat, State } from '../wire.js' */

/**
 * @typedef {object} HeldSeat
 * @property {string} room
 * @property {string} token
 * @property {string} [second] The other seat's token, where one person has taken both.
 * @property {boolean} over Whether the game was over when this browser last saw it.
 * @property {boolean} [waiting] Whether seat 2 was still free then.
 */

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

/** A secret for a seat that is about to be asked for. */
export function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** @param {string} room */
export function holdsSeat(room) {
  return heldSeats().some((seat) => seat.room === room);
}

/**
 * The token of the room's other seat, if this browser holds both.
 * @param {string} room
 * @param {string} token
 */
export function otherTokenFor(room, token) {
  const held = heldSeats().find((seat) => seat.room === room);
  return (held?.token === token ? held.second : held?.token) ?? null;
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
  const held = seats.find((seat) => seat.room === room);
  if (!held) save('seats', [{ room, token, over: false }, ...seats].slice(0, SEATS_KEPT));
  else if (held.token !== token) save('seats', seats.map((seat) => (seat === held ? { ...held, second: token } : seat)));
}

/**
 * @param {string} room
 * @param {string} token One that the server does not know.
 */
export function dropToken(room, token) {
  setTabToken(room, '');
  const seats = heldSeats().filter((seat) => seat.token !== token);
  save('seats', seats.map((seat) => (seat.second === token ? { ...seat, second: undefined } : seat)));
}

/** @param {string} room One that has expired. */
export function forgetRoom(room) {
  save('seats', heldSeats().filter((seat) => seat.room !== room));
}

/**
 * Notes where a room's game stands, for the start page.
 * @param {State} state
 * @param {Seat} seat
 */
export function noteProgress(state, seat) {
  const { room, game, players, result } = state;
  const now = { over: Boolean(result), waiting: state.status === 'waiting' };
  const seats = heldSeats();
  const held = seats.find((held) => held.room === room);
  if (!held || (held.over === now.over && held.waiting === now.waiting)) return;
  save('seats', [{ ...held, ...now }, ...seats.filter((other) => other !== held)]);
  if (!result || isCalledOff(state) || held.over) return;
  const outcome = result.winner ? (result.winner === seat ? 'Won' : 'Lost') : 'Tied';
  const past = { room, game, opponent: players[2 - seat]?.name ?? '', outcome };
  const others = pastGames().filter((other) => other.room !== room || other.game !== game);
  save('games', [past, ...others].slice(0, GAMES_KEPT));
}

/**
 * A mute is for one room. An earlier release kept one for all rooms, which holds until it is lifted.
 * @param {string} room
 */
export function isChatMuted(room) {
  return load('chatMuted', false) || mutedRooms().includes(room);
}

/**
 * @param {string} room
 * @param {boolean} muted
 */
export function muteChat(room, muted) {
  const others = mutedRooms().filter((other) => other !== room);
  save('mutedRooms', (muted ? [room, ...others] : others).slice(0, SEATS_KEPT));
  if (!muted) save('chatMuted', false);
}

function mutedRooms() {
  return load('mutedRooms', /** @type {string[]} */ ([]));
}

/**
 * @param {string} room
 * @param {string} token
 */
function setTabToken(room, token) {
  remember('token', token);
  save(`token.${room}`, token, 'sessionStorage');
}
