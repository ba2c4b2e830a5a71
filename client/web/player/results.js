// A player's finished games: the server's, and those that only this browser knows to be theirs.
import { shownName } from '../game/names.js';
import { forgetPastGames, pastGames } from '../online/memory.js';
import { ask } from '../ui/api.js';
import { botMark } from '../ui/bot-mark.js';
import { isolated } from '../ui/dom.js';
import { reportLimit } from '../ui/notices.js';
/** @import { PastGame } from '../online/memory.js' */
/** @import { FinishedGame, History, PlayedGame } from '../wire.js' */

/** @param {PlayedGame} game */
export function outcomeOf({ result, seat }) {
  return result.winner ? (result.winner === seat ? 'Won' : 'Lost') : 'Tied';
}

/** @param {PlayedGame} game */
export function opponentOf({ players, seat, bots }) {
  return [...botMark(bots?.[2 - seat]), isolated(shownName(players[2 - seat]))];
}

/**
 * Adds the results that this browser noted before it had a key. Once their room has expired, no
 * token proves whose they are.
 * @param {History} history All its pages so far.
 * @param {number} [most] How many of those results to look up.
 */
export async function withNotedGames({ games, next }, most) {
  forgetPastGames(games);
  const noted = (await Promise.all(pastGames().slice(0, most).map(lookUp))).flat();
  const endOf = (/** @type {PlayedGame} */ game) => Date.parse(game.ended_at);
  const since = next && games.length ? endOf(games[games.length - 1]) : -Infinity;
  return [...games, ...noted.filter((game) => endOf(game) >= since)].sort((one, other) => endOf(other) - endOf(one));
}

/**
 * The names are the server's, since someone may have been erased.
 * @param {PastGame} past
 * @returns {Promise<PlayedGame[]>}
 */
async function lookUp(past) {
  /** @type {import('../ui/api.js').Answer<FinishedGame>} */
  const answer = await ask(`/api/rooms/${past.room}/games/${past.game}`);
  reportLimit(answer);
  if (!answer.ok) {
    if (answer.missing) forgetPastGames([past]);
    return [];
  }
  const { result, players } = answer.body;
  const [first, second] = players;
  const wasErased = first === 'Guest' && second !== past.opponent;
  const wasSecond = result.winner ? (result.winner === 2) === (past.outcome === 'Won') : first === past.opponent || wasErased;
  return [{ ...answer.body, seat: wasSecond ? 2 : 1 }];
}
