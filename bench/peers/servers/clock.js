// A game's two clocks, kept as cheaply as we know how: one timer, which most moves leave alone.

export class Clock {
  #since = 0;
  #timer = null;
  #due = Infinity;
  #onFlag;

  /** `onFlag(seat)` is called when that seat's time runs out. The public fields are the protocol's. */
  constructor({ initial_s, increment_s }, onFlag) {
    Object.assign(this, { initial_s, increment_s, remaining_ms: [], running: null });
    this.#onFlag = onFlag;
    this.reset();
  }

  reset() {
    this.remaining_ms = [this.initial_s * 1000, this.initial_s * 1000];
    this.running = null;
  }

  /** Charges the move just made, and runs `next`'s clock once both have moved. `null` stops both. */
  moved(plies, next) {
    const now = Math.round(performance.now());
    if (this.running) this.remaining_ms[this.running - 1] += this.increment_s * 1000 - (now - this.#since);
    this.#since = now;
    this.running = plies >= 2 ? next : null;
    this.#watch(now);
  }

  #watch(now) {
    if (!this.running) return;
    const due = this.#since + this.remaining_ms[this.running - 1];
    if (due <= now) return this.#onFlag(this.running);
    if (due >= this.#due) return;
    clearTimeout(this.#timer);
    this.#due = due;
    this.#timer = setTimeout(() => {
      this.#due = Infinity;
      this.#watch(performance.now());
    }, due - now);
  }
}
