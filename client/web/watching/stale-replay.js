import { askAside } from '../ui/background.js';
import { repeat } from '../ui/lifetime.js';
/** @import { FinishedGame } from '../wire.js' */

const LOOK_EVERY_MS = 60_000;

/**
 * A replay has no socket, and may stay on a screen for days. This loads its page again once a name
 * in it has been erased, or the game deleted.
 * @param {AbortSignal} signal
 * @param {FinishedGame} shown
 */
export function reloadWhenStale(signal, { room, game, players }) {
  repeat(signal, LOOK_EVERY_MS, look);
  document.addEventListener('visibilitychange', look, { signal });

  async function look() {
    if (document.hidden) return;
    /** @type {import('../ui/api.js').Answer<FinishedGame>} */
    const answer = await askAside(signal, `/api/rooms/${room}/games/${game}`);
    if (answer.ok ? answer.body.players.some((name, index) => name !== players[index]) : answer.missing) location.reload();
  }
}
