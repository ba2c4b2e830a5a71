import { forReader } from '../ui/api.js';
import { Timer } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { Receipts } from './receipts.js';
/** @import { ErrorReply, Request, ServerMessage } from '../wire.js' */
/** @import { Receipt } from './receipts.js' */

// Silence, then an unanswered ping, then the first retry: together under ten seconds.
const SILENCE_MS = 4000;
const ANSWER_MS = 4000;
const PROBE_MS = 2000;
const FIRST_RETRY_MS = 400;
// After an outage the server holds a player's clock for 15 s. An attempt that hangs and the longest
// pause after it must leave time for one more.
const OPENING_MS = 6000;
const LONGEST_RETRY_MS = 3000;

/**
 * @typedef {object} Listener
 * @property {() => void} [opened] A new socket is open, and is in no room.
 * @property {(message: ServerMessage) => void} [received] All but pongs and errors.
 * @property {(refused?: string) => void} [lost] With a sentence for the reader, if the server has refused the socket.
 * @property {() => void} [leaving] The page is going away, and this is its last chance to send.
 */

/**
 * A socket to the server that replaces itself when it closes or falls silent.
 *
 * The wait for an answer starts when the ping is sent, so the late timers of a hidden tab delay the
 * check but never fail it. Nothing is queued: a listener says again what still applies.
 */
export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #receipts = new Receipts();
  #events = new EventTarget();
  /** One thing is awaited at a time. */
  #timer;
  #failures = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const leave = (/** @type {PageTransitionEvent} */ event) => {
      this.#tell('leaving');
      // A page kept for the Back button would otherwise hold its seat as if someone were there.
      if (event.persisted) this.replace();
    };
    document.addEventListener('visibilitychange', () => document.hidden || this.#probe(), { signal });
    for (const change of ['online', 'offline']) addEventListener(change, () => this.#probe(), { signal });
    addEventListener('pageshow', (event) => event.persisted && this.#probe(), { signal });
    addEventListener('pagehide', leave, { signal });
    signal.addEventListener('abort', () => this.#abandon());
    this.#timer = new Timer(signal);
    this.#open();
  }

  /**
   * Listeners hear in the order in which they came.
   * @param {AbortSignal} signal
   * @param {Listener} listener
   */
  listen(signal, listener) {
    for (const [name, hear] of Object.entries(listener)) {
      this.#events.addEventListener(name, (event) => hear(/** @type {CustomEvent} */ (event).detail ?? undefined), { signal });
    }
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  get roundTripMs() {
    return this.#receipts.roundTripMs;
  }

  /**
   * The receipt comes after all that the server sends in answer.
   * @param {Request} message
   * @returns {Promise<Receipt>}
   */
  request(message) {
    return new Promise((settle) => {
      if (!this.isOpen) return settle({ lost: true });
      this.#write({ ...message, id: this.#receipts.expect(settle) });
      this.#write({ type: 'ping', id: this.#receipts.expect() });
    });
  }

  /**
   * Gives up the socket, without waiting for it to close, and opens another after a pause.
   * @param {ErrorReply} [refusal] Of the socket itself, or of a request without which it is of no use.
   */
  replace(refusal) {
    this.#abandon();
    // The jitter spreads out a crowd that lost the same server.
    const backoff = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
    this.#timer.set((refusal?.retry_after_ms ?? 0) + backoff, () => this.#open());
    this.#tell('lost', refusal && `${refusal.message} Trying again…`);
  }

  /** Changes to a new socket at once. The server knows nothing of what the old one has said. */
  renew() {
    this.#abandon();
    this.#open();
  }

  /** Does without a socket until the page is shown again, or the network changes. */
  rest() {
    this.#abandon();
    this.#timer.clear();
  }

  #abandon() {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    this.#receipts.loseAll();
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/ws`);
    this.#socket = socket;
    this.#timer.set(OPENING_MS, () => this.replace());
    socket.onclose = () => this.replace();
    socket.onopen = () => {
      this.#heard();
      this.#tell('opened');
    };
    socket.onmessage = ({ data }) => {
      this.#heard();
      this.#receive(JSON.parse(data));
    };
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    if (message.type === 'pong') return this.#receipts.pong();
    if (message.type !== 'error') {
      this.#failures = 0;
      return this.#tell('received', message);
    }
    const refusal = { ...message, message: forReader(message) };
    if (typeof refusal.id === 'number') this.#receipts.refuse(refusal);
    // A limit that answers no request has refused the socket itself.
    else if (refusal.retry_after_ms) this.replace(refusal);
    else notify(refusal.message);
  }

  /** @param {Request} message */
  #write(message) {
    this.#socket?.send(JSON.stringify(message));
  }

  #heard() {
    this.#timer.set(SILENCE_MS, () => this.#ping(ANSWER_MS));
  }

  /** A phone that wakes may hold a dead socket that still calls itself open. */
  #probe() {
    if (this.#socket) this.#ping(PROBE_MS);
    else this.#open();
  }

  /** @param {number} patienceMs */
  #ping(patienceMs) {
    if (!this.isOpen) return;
    this.#write({ type: 'ping', id: this.#receipts.expect() });
    this.#timer.set(patienceMs, () => this.replace());
  }

  /**
   * @param {keyof Listener} name
   * @param {ServerMessage | string} [detail]
   */
  #tell(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
