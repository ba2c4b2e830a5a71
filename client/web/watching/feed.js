import { reportLimit } from '../ui/notices.js';
/** @import { Connection } from '../online/connection.js' */
/** @import { ServerMessage } from '../wire.js' */
/** @import { Reading } from './game-card.js' */

export const MOST_ROOMS = 24;
const ASK_AGAIN_MS = 2000;

/** The latest states of the rooms that a socket follows. Its owner passes on the socket's events. */
export class Feed {
  /** @type {Map<string, Reading>} */
  readings = new Map();
  /** The rooms that the server has said do not exist. @type {Set<string>} */
  missing = new Set();
  /** @type {string[]} */
  rooms = [];
  /** The rooms of the last answer. @type {string[]} */
  #confirmed = [];
  #timer = 0;

  /**
   * @param {Connection} connection
   * @param {(refusal?: string) => void} changed
   */
  constructor(connection, changed) {
    this.connection = connection;
    this.changed = changed;
  }

  /** @param {string[]} rooms Their codes, in lower case. */
  follow(rooms) {
    if (rooms.join() === this.rooms.join()) return;
    this.rooms = rooms;
    this.#ask();
  }

  opened() {
    this.#confirmed = [];
    if (this.rooms.length) this.#ask();
  }

  /**
   * @param {ServerMessage} message
   * @returns {boolean} Whether it was a wall's message.
   */
  received(message) {
    if (message.type === 'wall_state') this.readings.set(message.room, { state: message, at: performance.now() });
    else if (message.type === 'wall') this.#confirm(message.rooms.flatMap((room) => room ?? []));
    else return false;
    this.changed();
    return true;
  }

  /** @param {string[]} rooms */
  #confirm(rooms) {
    // A room that is still wanted, and was there before, can only have been closed.
    const closed = this.#confirmed.filter((room) => this.rooms.includes(room) && !rooms.includes(room));
    this.#confirmed = rooms;
    for (const room of this.readings.keys()) if (!rooms.includes(room)) this.readings.delete(room);
    if (closed.length) this.#ask();
  }

  async #ask() {
    clearTimeout(this.#timer);
    const { rooms } = this;
    // Each wrong code counts against this address, so none is sent twice.
    const asked = rooms.filter((room) => !this.missing.has(room));
    const { done, refusal } = await this.connection.request({ type: 'wall', rooms: asked });
    if (rooms !== this.rooms) return;
    if (done) for (const room of asked) if (!this.#confirmed.includes(room)) this.missing.add(room);
    if (refusal) this.#timer = setTimeout(() => this.#ask(), refusal.retry_after_ms ?? ASK_AGAIN_MS);
    reportLimit(refusal);
    this.changed(refusal?.message);
  }
}
