// Why nothing seems to happen, for a room that is watching.
import { listNames } from '../event/names.js';
import { roundName } from '../event/wording.js';
import { markedName, shownName } from '../game/names.js';
/** @import { Reading } from '../online/reading.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { EventView } from '../wire.js' */

/** Until then, a first move is only being thought about. */
const FIRST_MOVE_MS = 5000;
const MOST_NAMED = 3;

/**
 * Empty if nothing is being waited for.
 * @param {Reading<EventView>} reading
 * @param {Reading[]} games Those on show.
 * @returns {Child[]}
 */
export function waitText(reading, games) {
  const view = reading.state;
  if (view.status !== 'running') return [];
  const untilRound = reading.secondsLeft(view.next_round_in_ms);
  if (untilRound) return [`Next: ${roundName(view, (view.round ?? 0) + 1)}, in ${untilRound} s.`];
  const stalled = games.map(stallText).find((words) => words.length);
  const away = view.standings.filter((row) => row.room && row.absent);
  return stalled ?? (away.length ? ['Waiting for ', ...listNames(away, MOST_NAMED), `, who ${away.length > 1 ? 'are' : 'is'} not connected.`] : []);
}

/**
 * @param {Reading} game
 * @returns {Child[]}
 */
function stallText(game) {
  const { first_move: firstMove, players, bots } = game.state;
  if (!firstMove || game.isLost) return [];
  const [due, other] = [firstMove.seat - 1, 2 - firstMove.seat];
  if (players[due]?.connected && game.elapsedMs < FIRST_MOVE_MS) return [];
  const name = (/** @type {number} */ index) => markedName(shownName(players[index]?.name ?? ''), bots?.[index]);
  const seconds = `${game.secondsLeft(firstMove.in_ms)} s`;
  if (!players[due]?.connected && !players[other]?.connected) return [...name(due), ' and ', ...name(other), ` are both away. Unless one comes in ${seconds}, neither scores.`];
  return [...name(due), players[due]?.connected ? ' has not moved yet' : ' is away', `, and forfeits the game in ${seconds}.`];
}
