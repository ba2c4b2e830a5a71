// What the first release, which had no keys, kept in the browser. No other file knows its format.
// `online/memory.js` imports this, so what needs no server is converted before anything reads it.
import { NOTHING_TO_DO, ask } from '../ui/api.js';
import { askAside } from '../ui/background.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { load, save } from '../ui/storage.js';
/** @import { Answer } from '../ui/api.js' */
/** @import { FinishedGame, History, PlayedGame } from '../wire.js' */

/** @typedef {{ room: string, token: string, second?: string, given?: boolean }} Seat */
/** @typedef {{ room: string, game: number, opponent: string, outcome: string }} NotedResult */

/** A room may have two tokens, and the server takes 100 at a time. */
const ROOMS_AT_ONCE = 50;

if (keylessSeats().length || notedResults().length) save('keyInUse', true);
if (load('chatMuted', false)) {
  save('mutedRooms', ['*']);
  save('chatMuted', false);
}

/**
 * Gives the player the seats that this browser took before it had a key.
 * @param {string} key
 * @returns {Promise<Answer<unknown>>}
 */
export async function giveKeylessSeats(key) {
  for (const held = keylessSeats(); held.length; ) {
    const part = held.splice(0, ROOMS_AT_ONCE);
    const seats = part.flatMap(({ room, token, second }) => (second ? [token, second] : [token]).map((token) => ({ room, token })));
    const answer = await ask('/api/me/seats', { method: 'POST', key, json: { seats } });
    if (!answer.ok) return answer;
    save('seats', allSeats().map((seat) => (part.some(({ room }) => room === seat.room) ? { ...seat, given: true } : seat)));
  }
  return NOTHING_TO_DO;
}

/**
 * Adds the results that this browser noted before it had a key. Once their room has expired, no
 * token proves whose they are.
 * @param {History} history All its pages so far.
 * @param {number} [most] How many of those results to look up.
 */
export async function withNotedGames({ games, next }, most) {
  forgetResults(games);
  const noted = (await Promise.all(notedResults().slice(0, most).map(lookUp))).flat();
  const endOf = (/** @type {PlayedGame} */ game) => Date.parse(game.ended_at);
  const since = next && games.length ? endOf(games[games.length - 1]) : -Infinity;
  return [...games, ...noted.filter((game) => endOf(game) >= since)].sort((one, other) => endOf(other) - endOf(one));
}

/**
 * The names are the server's, since someone may have been erased.
 * @param {NotedResult} past
 * @returns {Promise<PlayedGame[]>}
 */
async function lookUp(past) {
  /** @type {Answer<FinishedGame>} */
  const answer = await askAside(PAGE_LIFE, `/api/rooms/${past.room}/games/${past.game}`);
  if (!answer.ok) {
    if (answer.missing) forgetResults([past]);
    return [];
  }
  const { result, players } = answer.body;
  const [first, second] = players;
  const wasErased = first === 'Guest' && second !== past.opponent;
  const wasSecond = result.winner ? (result.winner === 2) === (past.outcome === 'Won') : first === past.opponent || wasErased;
  return [{ ...answer.body, seat: wasSecond ? 2 : 1 }];
}

function allSeats() {
  return load('seats', /** @type {Seat[]} */ ([])).filter((seat) => typeof seat?.token === 'string');
}

function keylessSeats() {
  return allSeats().filter((seat) => !seat.given);
}

function notedResults() {
  return load('games', /** @type {NotedResult[]} */ ([])).filter((game) => typeof game?.opponent === 'string');
}

/** @param {{ room: string, game: number }[]} games Those that the server lists, or no longer has. */
function forgetResults(games) {
  const all = notedResults();
  const others = all.filter((past) => !games.some(({ room, game }) => room === past.room && game === past.game));
  if (others.length < all.length) save('games', others);
}
