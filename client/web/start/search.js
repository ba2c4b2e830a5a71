import { newToken, savedName } from '../online/memory.js';
import { searchLink, wishToJoin } from '../online/search-link.js';
import { withdraw } from '../online/withdrawals.js';
import { sayHello } from '../player/key.js';
import { Timer } from '../ui/lifetime.js';
import { notify, reportLimit } from '../ui/notices.js';
/** @import { Connection } from '../online/connection.js' */
/** @import { Wish } from '../online/search-link.js' */
/** @import { Listing, ServerMessage, State } from '../wire.js' */

/** Asking again finds someone who began to wait while this page was away, or on another node. */
const ASK_EVERY_MS = 4000;

/**
 * @typedef {object} SearchEvents
 * @property {() => void} changed
 * @property {() => void} matched
 * @property {(why?: string) => void} failed The server does not allow it or, with no reason, has no such clock.
 */

/**
 * A search for a stranger. Its token makes every repeat find the same seat, on any socket, and
 * ends with it: a reload or Forward begins another search. It draws nothing.
 */
export class Search {
  /** Why the server has put the search off. @type {string | null} */
  delay = null;
  /** The room in which it waits, once the server has confirmed that. @type {State | null} */
  state = null;
  /** For how long it can meet only people at its own address. */
  apartMs = 0;

  #connection;
  #events;
  #token = newToken();
  /** The last state on this connection, which before a receipt may be another room's. @type {State | null} */
  #latest = null;
  /** What the server has said of that since the last request. */
  #heardApartMs = 0;
  /** Whom the reader has chosen to join, until the server has answered. @type {Listing | null} */
  #chosen = null;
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
    connection.listen(signal, { opened: () => this.#ask(), received: (message) => this.#received(message), leaving: () => this.#leave() });
    signal.addEventListener('abort', () => this.#isMatched || this.#leave());
    this.#ask();
  }

  get #isMatched() {
    return this.state !== null && this.state.status !== 'waiting';
  }

  /** Asks for a game now, and then every few seconds. */
  async #ask() {
    const round = this.#interrupt();
    const { join, ...terms } = this.wish;
    const entry = { name: savedName(), new_token: this.#token };
    history.replaceState(history.state, '', searchLink(this.wish));
    sayHello(this.#connection);
    this.#heardApartMs = 0;
    const { lost, refusal } = await this.#connection.request(join ? { type: 'join', room: join, ...entry } : { type: 'quick', ...terms, ...entry });
    if (lost || round !== this.#round) return;
    if (refusal?.code === 'bad_message') return this.#events.failed();
    if (!join && refusal?.code === 'not_allowed') return this.#events.failed(refusal.message);
    if (join && (refusal?.code === 'no_room' || refusal?.code === 'room_full')) {
      notify(`${refusal.code === 'no_room' ? 'They have stopped waiting' : 'Someone else has joined them'}, so the search goes on.`);
      return this.#restart(terms);
    }
    if (join && refusal?.code === 'not_allowed') {
      notify(refusal.message);
      return this.#restart(terms);
    }
    if (join && !refusal && this.#latest?.status === 'waiting') {
      notify('That game is your own, so the search goes on.');
      this.#connection.request({ type: 'leave' });
      return this.#restart(terms);
    }
    this.#timer.set(refusal?.retry_after_ms ?? ASK_EVERY_MS, () => this.#ask());
    this.delay = refusal?.message ?? null;
    this.apartMs = this.#heardApartMs;
    if (refusal) return this.#events.changed();
    this.#settle();
    if (this.#chosen && !this.#isMatched) this.join(this.#chosen);
  }

  /** @param {ServerMessage} message */
  #received(message) {
    if (message.type === 'apart') this.#heardApartMs = message.in_ms;
    if (message.type !== 'state') return;
    this.#latest = message;
    if (this.state) this.#settle();
  }

  /** @param {Listing} other Someone else who waits, whatever their clock and rules. */
  async join(other) {
    const own = this.state;
    if (!own) {
      withdraw(this.#token, this.wish.join);
      return this.#restart({ ...this.wish, join: other.room });
    }
    const round = this.#interrupt();
    this.#chosen = other;
    const { done, lost, refusal } = await this.#connection.request({ type: 'cancel' });
    // The next socket asks again, and then comes back to this.
    if (lost || round !== this.#round) return;
    this.#chosen = null;
    reportLimit(refusal);
    if (done) this.#restart(wishToJoin(own, other));
    else this.#ask();
  }

  /** Closes the room. If someone has come at this very moment, the game is called off and they need not wait. */
  #leave() {
    this.#interrupt();
    this.state = null;
    // A page that is going away cannot wait to hear which applies. The server refuses the others.
    for (const type of /** @type {const} */ (['cancel', 'abort', 'leave'])) this.#connection.request({ type });
    withdraw(this.#token, this.wish.join);
    // Back may bring this very page to life again.
    this.#token = newToken();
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
