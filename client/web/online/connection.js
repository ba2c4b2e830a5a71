/** @import { Request, ServerMessage } from '../wire.js' */

// Silence, then an unanswered ping, then the first retry: together under ten seconds.
const SILENCE_MS = 4000;
const ANSWER_MS = 4000;
const PROBE_MS = 2000;
const OPENING_MS = 6000;
const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 5000;

/**
 * @typedef {object} Listener
 * @property {() => void} opened A new socket is open, and is in no room.
 * @property {(message: ServerMessage) => void} received
 * @property {() => void} lost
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
  #timer = 0;
  #failures = 0;
  #notBefore = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    document.addEventListener('visibilitychange', () => document.hidden || this.#probe());
    for (const change of ['online', 'offline']) addEventListener(change, () => this.#probe());
    addEventListener('pageshow', (event) => event.persisted && this.#probe());
    // A page kept for the Back button would otherwise hold its seat as if someone were there.
    addEventListener('pagehide', (event) => event.persisted && this.replace());
    this.#open();
  }

  /**
   * @param {Request} message
   * @returns {boolean} Whether a socket was open to take it.
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** Gives up the socket, without waiting for it to close, and opens another after a pause. */
  replace() {
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
      this.#socket = null;
    }
    // The jitter spreads out a crowd that lost the same server.
    const backoff = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
    this.#after(Math.max(0, this.#notBefore - performance.now()) + backoff, () => this.#open());
    this.listener.lost();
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
      /** @type {ServerMessage} */
      const message = JSON.parse(data);
      if (message.type === 'error') this.#notBefore = performance.now() + (message.retry_after_ms ?? 0);
      else this.#failures = 0;
      this.#heard();
      this.listener.received(message);
    };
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
    if (this.send({ type: 'ping' })) this.#after(patienceMs, () => this.replace());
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
