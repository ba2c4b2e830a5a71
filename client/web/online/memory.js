// This browser's name, seats and muted chats.
import { shownName } from '../game/names.js';
import '../player/migration.js';
import { load, recall, remember, save } from '../ui/storage.js';

/**
 * @typedef {object} HeldSeat
 * @property {string} room
 * @property {string} token
 * @property {string} [second] The other seat's token, where one person has taken both.
 * @property {boolean} [given] Whether the server knows whose it is.
 */

const SEATS_KEPT = 100;

export function savedName() {
  return load('name', '');
}

/** @param {string} name */
export function saveName(name) {
  save('name', name);
}

/** Spectators have no seat to tell them apart in the chat, so one who gives no name gets a number. */
export function spectatorName() {
  const number = load('guestNumber', 0, 'sessionStorage') || 1000 + Math.floor(Math.random() * 9000);
  save('guestNumber', number, 'sessionStorage');
  return shownName(savedName()) === 'Guest' ? `Guest ${number}` : savedName();
}

/** Newest first. */
function heldSeats() {
  return load('seats', /** @type {HeldSeat[]} */ ([])).filter((seat) => typeof seat?.token === 'string');
}

/** Whether the server may have anything under this browser's key. */
export function isKeyInUse() {
  return load('keyInUse', false);
}

export function noteKeyInUse() {
  save('keyInUse', true);
  dispatchEvent(new Event('keyinuse'));
}

/** @param {string[]} rooms The player's open rooms, on all their devices. */
export function noteOwnRooms(rooms) {
  save('ownRooms', rooms);
}

/** A secret for a seat that is about to be asked for, or for a player. */
export function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** @param {string} room */
export function holdsSeat(room) {
  return heldSeats().some((seat) => seat.room === room) || load('ownRooms', /** @type {string[]} */ ([])).includes(room);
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
  noteKeyInUse();
  const seats = heldSeats();
  const held = seats.find((seat) => seat.room === room);
  if (!held) save('seats', [{ room, token, given: true }, ...seats].slice(0, SEATS_KEPT));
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
  // An erasure in another tab closes rooms, and nothing may be stored after it.
  if (holdsSeat(room)) save('seats', heldSeats().filter((seat) => seat.room !== room));
}

/** @typedef {Pick<import('../wire.js').State, 'room' | 'rules' | 'rated' | 'challenge'>} SeenRoom */

/** @param {SeenRoom} seen A room whose host the reader has seen waiting, which explains why it is gone if it is. */
export function noteSeenWaiting({ room, rules, rated, challenge }) {
  save('seenWaiting', { room, rules, rated, challenge }, 'sessionStorage');
}

export function seenWaiting() {
  return load('seenWaiting', /** @type {SeenRoom} */ ({ room: '' }), 'sessionStorage');
}

/** @param {string} room */
export function isChatMuted(room) {
  return mutedRooms().some((muted) => muted === room || muted === '*');
}

/**
 * @param {string} room
 * @param {boolean} muted
 */
export function muteChat(room, muted) {
  const others = mutedRooms().filter((other) => other !== room && other !== '*');
  save('mutedRooms', (muted ? [room, ...others] : others).slice(0, SEATS_KEPT));
}

/** A star stands for every room. */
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
