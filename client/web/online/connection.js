import { sentence } from '../ui/api.js';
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
 * @property {() => void} opened A new socket is open, and is in no room.
 * @property {(message: ServerMessage) => void} received All but pongs and errors.
 * @property {(refused?: string) => void} lost With a sentence for the reader, if the server has refused the socket.
 * @property {() => void} [leaving] The page is going away, and this is its last chance to send.
 */

/**
 * A socket to the server that replaces itself when it closes or falls silent.
 *
 * The wait for an answer starts when the ping is sent, so the late timers of a hidden tab delay the
 * check but never fail it. Nothing is queued: the listener says again what still applies.
 */
export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #receipts = new Receipts();
  #timer = 0;
  #failures = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    document.addEventListener('visibilitychange', () => document.hidden || this.#probe());
    for (const change of ['online', 'offline']) addEventListener(change, () => this.#probe());
    addEventListener('pageshow', (event) => event.persisted && this.#probe());
    addEventListener('pagehide', (event) => {
      this.listener.leaving?.();
      // A page kept for the Back button would otherwise hold its seat as if someone were there.
      if (event.persisted) this.replace();
    });
    this.#open();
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
      this.#write({ type: 'ping', id: this.#receipts.expectPong() });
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
    this.#after((refusal?.retry_after_ms ?? 0) + backoff, () => this.#open());
    this.#receipts.loseAll();
    this.listener.lost(refusal && `${refusal.message} Trying again…`);
  }

  /** Changes to a new socket at once. The server knows nothing of what the old one has said. */
  renew() {
    this.#abandon();
    this.#receipts.loseAll();
    this.#open();
  }

  #abandon() {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/ws`);
    this.#socket = socket;
    this.#after(OPENING_MS, () => this.replace());
    socket.onclose = () => this.replace();
    socket.onopen = () => {
      this.#heard();
      this.listener.opened();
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
      return this.listener.received(message);
    }
    const refusal = { ...message, message: sentence(message.message) };
    if (typeof refusal.id === 'number') this.#receipts.refuse(refusal.id, refusal);
    // A limit that answers no request has refused the socket itself.
    else if (refusal.retry_after_ms) this.replace(refusal);
    else notify(refusal.message);
  }

  /** @param {Request} message */
  #write(message) {
    this.#socket?.send(JSON.stringify(message));
  }

  #heard() {
    this.#after(SILENCE_MS, () => this.#ping(ANSWER_MS));
  }

  /** A phone that wakes may hold a dead socket that still calls itself open. */
  #probe() {
    if (this.#socket) this.#ping(PROBE_MS);
    else this.#open();
  }

  /** @param {number} patienceMs */
  #ping(patienceMs) {
    if (!this.isOpen) return;
    this.#write({ type: 'ping', id: this.#receipts.expectPong() });
    this.#after(patienceMs, () => this.replace());
  }

  /**
   * One thing is awaited at a time.
   * @param {number} delayMs
   * @param {() => void} action
   */
  #after(delayMs, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }
}
