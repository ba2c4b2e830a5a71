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
  /** In the order sent. @type {{ id: number, sentAt: number, settle?: (receipt: Receipt) => void }[]} */
  #awaited = [];
  /** @type {number[]} */
  #samples = [];

  /** The median of the last few round trips, in milliseconds. */
  get roundTripMs() {
    return [...this.#samples].sort((one, other) => one - other)[Math.floor(this.#samples.length / 2)] ?? 0;
  }

  /**
   * @param {(receipt: Receipt) => void} [settle] A ping has none.
   * @returns {number} The id for what is sent now.
   */
  expect(settle) {
    this.#awaited.push({ id: ++this.#lastId, sentAt: performance.now(), settle });
    return this.#lastId;
  }

  pong() {
    const answered = this.#awaited.splice(0, this.#awaited.findIndex(({ settle }) => !settle) + 1);
    const took = performance.now() - (answered.pop()?.sentAt ?? -Infinity);
    if (took < LONGEST_SAMPLE_MS) this.#samples = [...this.#samples, took].slice(-SAMPLES_KEPT);
    for (const { settle } of answered) settle?.({ done: true });
  }

  /** @param {ErrorReply} refusal */
  refuse(refusal) {
    this.#awaited.find(({ id }) => id === refusal.id)?.settle?.({ refusal });
    this.#awaited = this.#awaited.filter(({ id }) => id !== refusal.id);
  }

  loseAll() {
    for (const { settle } of this.#awaited.splice(0)) settle?.({ lost: true });
  }
}
