/**
 * What the server has said, and how far its clocks and countdowns have run on since. The device's date plays no part.
 * @template {object} [Said=import('../wire.js').State]
 */
export class Reading {
  #runsFrom;
  isLost = false;

  /** @param {Said & { paused?: boolean }} state */
  constructor(state) {
    this.state = state;
    this.#runsFrom = state.paused ? Infinity : performance.now();
  }

  /** The socket that brought it has gone. The server's time goes on, and nothing would tell of the end of a pause. */
  lose() {
    this.isLost = true;
    this.#runsFrom = Math.min(this.#runsFrom, performance.now());
  }

  get timeStands() {
    return this.#runsFrom === Infinity;
  }

  get elapsedMs() {
    return Math.max(0, performance.now() - this.#runsFrom);
  }

  /** @param {number | null | undefined} waitMs One of the state's waits. */
  secondsLeft(waitMs) {
    return Math.max(0, Math.ceil(((waitMs ?? 0) - this.elapsedMs) / 1000));
  }
}
