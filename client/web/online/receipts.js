/** @import { ErrorReply } from '../wire.js' */

/**
 * What became of a request. If its socket was lost, it may or may not have been carried out.
 * @typedef {{ done?: true, lost?: true, refusal?: ErrorReply }} Receipt
 */

export const NOT_SENT = 'That was not sent. Try again once you are connected.';

const SAMPLES_KEPT = 5;
/** A longer wait says that the device slept, and nothing about the link. */
const LONGEST_SAMPLE_MS = 4000;

/**
 * Matches answers to requests. The server answers in order, so a pong confirms whatever was sent
 * before its ping and has not been refused. The same pongs measure the round trip.
 */
export class Receipts {
  #lastId = 0;
  /** @type {Map<number, (receipt: Receipt) => void>} */
  #awaited = new Map();
  /** @type {{ id: number, sentAt: number }[]} */
  #pings = [];
  /** @type {number[]} */
  #samples = [];

  /** The median of the last few round trips, in milliseconds. */
  get roundTripMs() {
    return [...this.#samples].sort((one, other) => one - other)[Math.floor(this.#samples.length / 2)] ?? 0;
  }

  /**
   * @param {(receipt: Receipt) => void} settle
   * @returns {number} The id for the request.
   */
  expect(settle) {
    this.#awaited.set(++this.#lastId, settle);
    return this.#lastId;
  }

  /** @returns {number} The id for a ping that is sent now. */
  expectPong() {
    this.#pings.push({ id: ++this.#lastId, sentAt: performance.now() });
    return this.#lastId;
  }

  pong() {
    const ping = this.#pings.shift();
    if (!ping) return;
    const took = performance.now() - ping.sentAt;
    if (took < LONGEST_SAMPLE_MS) this.#samples = [...this.#samples, took].slice(-SAMPLES_KEPT);
    for (const id of this.#awaited.keys()) if (id < ping.id) this.#settle(id, { done: true });
  }

  /**
   * @param {number} id
   * @param {ErrorReply} refusal
   */
  refuse(id, refusal) {
    this.#pings = this.#pings.filter((ping) => ping.id !== id);
    this.#settle(id, { refusal });
  }

  loseAll() {
    this.#pings = [];
    for (const id of this.#awaited.keys()) this.#settle(id, { lost: true });
  }

  /**
   * @param {number} id
   * @param {Receipt} receipt
   */
  #settle(id, receipt) {
    this.#awaited.get(id)?.(receipt);
    this.#awaited.delete(id);
  }
}
