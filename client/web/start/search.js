import { newToken, savedName } from '../online/memory.js';
import { NOT_SENT } from '../online/receipts.js';
import { searchLink, wishToJoin } from '../online/search-link.js';
import { sayHello } from '../player/key.js';
import { Timer } from '../ui/lifetime.js';
import { notify, reportLimit } from '../ui/notices.js';
import { recall, remember } from '../ui/storage.js';
/** @import { Connection } from '../online/connection.js' */
/** @import { Wish } from '../online/search-link.js' */
/** @import { Listing, State } from '../wire.js' */

/** Asking again finds someone who began to wait while this page was away, or on another node. */
const ASK_EVERY_MS = 4000;

/**
 * @typedef {object} SearchEvents
 * @property {() => void} changed
 * @property {() => void} matched
 * @property {(reason: string) => void} failed
 */

/**
 * A search for a stranger. Its token makes every repeat find the same seat, on any socket, and is
 * kept with the history entry alone: a search that finds nobody leaves nothing behind. It draws nothing.
 */
export class Search {
  /** Why the server has put the search off. @type {string | null} */
  delay = null;
  /** The room in which it waits, once the server has confirmed that. @type {State | null} */
  state = null;

  #connection;
  #events;
  #token = recall('search') || newToken();
  /** The last state on this connection, which before a receipt may be another room's. @type {State | null} */
  #latest = null;
  #timer;
  #round = 0;

  /**
   * @param {AbortSignal} signal
   * @param {Connection} connection
   * @param {Wish} wish
   * @param {SearchEvents} events
   */
  constructor(signal, connection, wish, events) {
    this.#connection = connection;
    this.#events = events;
    this.#timer = new Timer(signal);
    this.wish = wish;
    connection.listen(signal, { opened: () => this.#ask(), received: (message) => message.type === 'state' && this.#update(message), leaving: () => this.#withdraw() });
    signal.addEventListener('abort', () => this.#isMatched || this.#withdraw());
    this.#ask();
  }

  get #isMatched() {
    return this.state !== null && this.state.status !== 'waiting';
  }

  /** Asks for a game now, and then every few seconds. */
  async #ask() {
    const round = this.#interrupt();
    const { clock, join } = this.wish;
    const entry = { name: savedName(), new_token: this.#token };
    history.replaceState(history.state, '', searchLink(this.wish));
    remember('search', this.#token);
    sayHello(this.#connection);
    const { lost, refusal } = await this.#connection.request(join ? { type: 'join', room: join, ...entry } : { type: 'quick', clock, ...entry });
    if (lost || round !== this.#round) return;
    if (refusal?.code === 'bad_message') return this.#events.failed(refusal.message);
    if (join && (refusal?.code === 'no_room' || refusal?.code === 'room_full')) {
      notify('That game has gone, so the search goes on.');
      return this.#restart({ clock });
    }
    if (join && !refusal && this.#latest?.status === 'waiting') {
      notify('That game is your own, so the search goes on.');
      this.#connection.request({ type: 'leave' });
      return this.#restart({ clock });
    }
    this.#timer.set(refusal?.retry_after_ms ?? ASK_EVERY_MS, () => this.#ask());
    this.delay = refusal?.message ?? null;
    if (refusal) this.#events.changed();
    else this.#settle();
  }

  /** @param {State} state */
  #update(state) {
    this.#latest = state;
    if (this.state) this.#settle();
  }

  /** @param {Listing} other Someone else who waits, whatever their clock. */
  async join(other) {
    const own = this.state;
    if (!own) return this.#restart({ ...this.wish, join: other.room });
    const round = this.#interrupt();
    const { done, lost, refusal } = await this.#connection.request({ type: 'cancel' });
    if (round !== this.#round) return;
    reportLimit(refusal);
    if (done) this.#restart(wishToJoin(own, other));
    else if (lost) notify(NOT_SENT);
    else this.#ask();
  }

  /** Closes the room. If someone has come at this very moment, the game is called off and they need not wait. */
  #withdraw() {
    this.#interrupt();
    this.state = null;
    // A page that is going away cannot wait to hear which applies. The server refuses the others.
    for (const type of /** @type {const} */ (['cancel', 'abort', 'leave'])) this.#connection.request({ type });
  }

  /** @param {Wish} wish */
  #restart(wish) {
    this.wish = wish;
    this.state = null;
    this.#token = newToken();
    this.#events.changed();
    this.#ask();
  }

  #settle() {
    this.state = this.#latest;
    if (!this.#isMatched) return this.#events.changed();
    this.#interrupt();
    this.#events.matched();
  }

  /** Stops the timer, and makes whatever awaits a receipt give up. */
  #interrupt() {
    this.#timer.clear();
    return ++this.#round;
  }
}
