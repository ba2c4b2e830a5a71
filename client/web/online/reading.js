/**
 * What the server has said, and how far its clocks and countdowns have run on since. The device's date plays no part.
 * @template {object} [Said=import('../wire.js').State]
 */
export class Reading {
  #at = performance.now();
  #lostAt = Infinity;

  /** @param {Said & { paused?: boolean }} state */
  constructor(state) {
    this.state = state;
  }

  /** The socket that brought it has gone, so nothing is known of the time from now on. */
  lose() {
    this.#lostAt = Math.min(this.#lostAt, performance.now());
  }

  get isLost() {
    return this.#lostAt !== Infinity;
  }

  get timeStands() {
    return this.isLost || Boolean(this.state.paused);
  }

  get elapsedMs() {
    return this.state.paused ? 0 : Math.min(performance.now(), this.#lostAt) - this.#at;
  }

  /** @param {number | null | undefined} waitMs One of the state's waits. */
  secondsLeft(waitMs) {
    return Math.max(0, Math.ceil(((waitMs ?? 0) - this.elapsedMs) / 1000));
  }
}
