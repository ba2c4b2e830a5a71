import { h, isShortcut, setText } from '../ui/dom.js';
import { iconButton } from '../ui/icons.js';

/**
 * Buttons, and the arrow, Home and End keys, that step through a game.
 * @param {AbortSignal} signal
 * @param {(ply: number) => void} onStep Gets the number of moves to show.
 */
export function createStepper(signal, onStep) {
  let ply = 0;
  let length = 0;
  /** @type {Record<string, (() => number) | undefined>} */
  const keys = { Home: () => 0, ArrowLeft: () => ply - 1, ArrowRight: () => ply + 1, End: () => length };
  const counter = h('span', { 'aria-live': 'off' });
  const element = h(
    'div',
    { class: 'stepper', 'data-harmless': true, role: 'group', 'aria-label': 'Step through the game' },
    iconButton('first', 'First move', () => step(0)),
    iconButton('previous', 'Previous move', () => step(ply - 1)),
    counter,
    iconButton('next', 'Next move', () => step(ply + 1)),
    iconButton('last', 'Last move', () => step(length)),
  );

  // Ahead of the board's own use of the arrows, which keeps them while a drop button has the focus.
  document.addEventListener('keydown', press, { capture: true, signal });

  /** @param {KeyboardEvent} event */
  function press(event) {
    const target = keys[event.key];
    const choosesColumn = event.key.startsWith('Arrow') && document.activeElement?.closest('.drops');
    if (!target || !element.isConnected || !isShortcut(event) || choosesColumn) return;
    event.preventDefault();
    step(target());
  }

  /** @param {number} target */
  function step(target) {
    if (target >= 0 && target <= length) onStep(target);
  }

  /**
   * @param {number} shown How many moves have been made on the board.
   * @param {number} total How many the game has.
   */
  function show(shown, total) {
    [ply, length] = [shown, total];
    setText(counter, `${ply} / ${length}`);
    return element;
  }

  return { show };
}
