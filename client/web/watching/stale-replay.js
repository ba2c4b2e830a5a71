import { ask } from '../ui/api.js';
import { reportLimit } from '../ui/notices.js';
/** @import { FinishedGame } from '../wire.js' */

const LOOK_EVERY_MS = 60_000;

/**
 * A replay has no socket, and may stay on a screen for days. This loads its page again once a name
 * in it has been erased, or the game deleted.
 * @param {FinishedGame} shown
 */
export function reloadWhenStale({ room, game, players }) {
  setInterval(look, LOOK_EVERY_MS);
  document.addEventListener('visibilitychange', look);

  async function look() {
    if (document.hidden) return;
    /** @type {import('../ui/api.js').Answer<FinishedGame>} */
    const answer = await ask(`/api/rooms/${room}/games/${game}`);
    reportLimit(answer);
    if (answer.ok ? answer.body.players.some((name, index) => name !== players[index]) : answer.missing) location.reload();
  }
}
