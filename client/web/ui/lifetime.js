// A view takes one AbortSignal, and ties to it all that would outlive its elements. Aborting it is the only way to destroy the view.

/** For a view that stays as long as its page. */
export const PAGE_LIFE = new AbortController().signal;

/**
 * The life of a part that may end before the whole. `AbortSignal.any` needs Safari 17.4.
 * @param {AbortSignal} whole
 */
export function partOf(whole) {
  const part = new AbortController();
  if (whole.aborted) part.abort();
  whole.addEventListener('abort', () => part.abort(), { signal: part.signal });
  return part;
}

/** One action at a time that waits for its moment. */
export class Timer {
  #id = 0;
  #signal;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
    signal.addEventListener('abort', () => this.clear());
  }

  get isSet() {
    return this.#id !== 0;
  }

  /**
   * @param {number} delayMs
   * @param {() => unknown} action
   */
  set(delayMs, action) {
    this.clear();
    if (this.#signal.aborted) return;
    this.#id = setTimeout(() => {
      this.#id = 0;
      action();
    }, delayMs);
  }

  clear() {
    clearTimeout(this.#id);
    this.#id = 0;
  }
}

/**
 * After an abort it never settles, so whatever awaits it goes no further.
 * @param {AbortSignal} signal
 * @param {number} ms
 */
export async function sleep(signal, ms) {
  const wait = partOf(signal);
  await new Promise((resolve) => new Timer(wait.signal).set(ms, () => resolve(null)));
  wait.abort();
}

/**
 * Acts after each pause of `ms`.
 * @param {AbortSignal} signal
 * @param {number} ms
 * @param {() => unknown} action
 */
export function repeat(signal, ms, action) {
  if (signal.aborted) return;
  const id = setInterval(action, ms);
  signal.addEventListener('abort', () => clearInterval(id));
}

/**
 * Acts whenever the window or one of `elements` changes size.
 * @param {AbortSignal} signal
 * @param {Element[]} elements
 * @param {() => void} action
 */
export function onResize(signal, elements, action) {
  if (signal.aborted) return;
  // An observer must not resize what it observes, so the work waits for the next frame.
  const observer = new ResizeObserver(() => requestAnimationFrame(() => signal.aborted || action()));
  for (const element of elements) observer.observe(element);
  signal.addEventListener('abort', () => observer.disconnect());
  addEventListener('resize', action, { signal });
}
