// Why nothing seems to happen, for a room that is watching.
import { listNames } from '../event/names.js';
import { roundName } from '../event/wording.js';
import { markedName, shownName } from '../game/names.js';
import { bothHaveMoved } from '../game/variants.js';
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
  // A game that is still awaited matters more than one that has been forfeited.
  const stalled = [...games].sort((one, other) => Number(Boolean(one.state.result)) - Number(Boolean(other.state.result))).map(stallText).find((words) => words.length);
  const away = view.standings.filter((row) => row.room && row.absent);
  return stalled ?? (away.length ? ['Waiting for ', ...listNames(away, MOST_NAMED), `, who ${away.length > 1 ? 'are' : 'is'} not connected.`] : []);
}

/**
 * @param {Reading} game
 * @returns {Child[]}
 */
function stallText(game) {
  const { first_move: firstMove, result, players, bots } = game.state;
  const name = (/** @type {number} */ index) => markedName(shownName(players[index]?.name ?? ''), bots?.[index]);
  const isDeserted = !players.some((player) => player?.connected);
  if (result?.reason === 'abandoned' && result.winner && !bothHaveMoved(game.state)) {
    return isDeserted ? [...name(0), ' and ', ...name(1), ' were both away, so neither scores.'] : [...name(2 - result.winner), ' made no first move, and has forfeited the game.'];
  }
  if (!firstMove || game.isLost) return [];
  const [due, seconds] = [firstMove.seat - 1, `${game.secondsLeft(firstMove.in_ms)} s`];
  if (isDeserted) return [...name(0), ' and ', ...name(1), ` are both away. Unless one comes in ${seconds}, neither scores.`];
  if (!players[due]?.connected) return [...name(due), ` is away, and forfeits the game in ${seconds}.`];
  return game.elapsedMs < FIRST_MOVE_MS ? [] : [...name(due), ` has not moved yet, and forfeits the game in ${seconds}.`];
}
