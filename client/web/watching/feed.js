import { Reading } from '../online/reading.js';
import { Timer } from '../ui/lifetime.js';
import { reportLimit } from '../ui/notices.js';
/** @import { Connection } from '../online/connection.js' */
/** @import { ServerMessage } from '../wire.js' */

export const MOST_ROOMS = 24;
const ASK_AGAIN_MS = 2000;

/** The latest states of the rooms that a socket follows. */
export class Feed {
  /** @type {Map<string, Reading>} */
  readings = new Map();
  /** The rooms that the server has said do not exist. @type {Set<string>} */
  missing = new Set();
  /** @type {string[]} */
  rooms = [];
  /** The rooms of the last answer. @type {string[]} */
  #confirmed = [];
  #timer;

  /**
   * @param {AbortSignal} signal
   * @param {Connection} connection
   * @param {(refusal?: string) => void} changed
   */
  constructor(signal, connection, changed) {
    this.signal = signal;
    this.connection = connection;
    this.changed = changed;
    this.#timer = new Timer(signal);
    connection.listen(signal, { opened: () => this.rooms.length && this.#ask(), received: (message) => this.#received(message), lost: (refused) => this.#lost(refused) });
    signal.addEventListener('abort', () => this.follow([]));
  }

  /** One for each room that may exist, in their order. A room whose state has yet to arrive has none. */
  get places() {
    return this.rooms.filter((room) => !this.missing.has(room)).map((room) => this.readings.get(room));
  }

  /** @param {string[]} rooms Their codes, in lower case. */
  follow(rooms) {
    if (rooms.join() === this.rooms.join()) return;
    this.rooms = rooms;
    this.#ask();
  }

  /** @param {string} [refused] */
  #lost(refused) {
    this.#confirmed = [];
    for (const reading of this.readings.values()) reading.lose();
    this.changed(refused);
  }

  /** @param {ServerMessage} message */
  #received(message) {
    if (message.type === 'wall_state') this.readings.set(message.room, new Reading(message));
    else if (message.type === 'wall') this.#confirm(message.rooms.flatMap((room) => room ?? []));
    else return;
    this.changed();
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
    this.#timer.clear();
    const { rooms } = this;
    // Each wrong code counts against this address, so none is sent twice.
    const asked = rooms.filter((room) => !this.missing.has(room));
    const { done, lost, refusal } = await this.connection.request({ type: 'wall', rooms: asked });
    if (lost || rooms !== this.rooms || this.signal.aborted) return;
    if (done) for (const room of asked) if (!this.#confirmed.includes(room)) this.missing.add(room);
    if (refusal) this.#timer.set(refusal.retry_after_ms ?? ASK_AGAIN_MS, () => this.#ask());
    reportLimit(refusal);
    this.changed(refusal?.message);
  }
}
