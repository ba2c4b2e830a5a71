// How many games each format makes, and about how long people take over them. The counts are exact, but for an arena's.
/** @import { Format, TimeControl } from '../wire.js' */

/**
 * @typedef {object} Plan
 * @property {number} people
 * @property {TimeControl} clock
 * @property {number} cells Of the board.
 * @property {number} restS
 */

export const MOST_ROUNDS = 20;
export const MOST_ENTRANTS = { arena: Infinity, swiss: 1024, knockout: 1024, round_robin: 32 };
/** These are guesses: the share of its cells and of its clocks that a game uses, and the seconds a move takes if time is ample. */
const USUAL = { cells: 0.6, clock: 0.6, moveS: 6 };
const LONG = { cells: 1, clock: 0.9, moveS: 10 };
const CHANCE_OF_A_LEVEL_MATCH = 0.4;

/**
 * @param {Exclude<Format, 'arena'>} format
 * @param {number} people
 * @param {number} asked A Swiss's, which ends early once everyone has met.
 */
export function roundsOf(format, people, asked) {
  const toMeetAll = people % 2 ? people : people - 1;
  return { swiss: Math.min(asked, toMeetAll), knockout: Math.ceil(Math.log2(people)), round_robin: 2 * toMeetAll }[format];
}

/**
 * `each` is the most games for one entrant. A knock-out's counts leave out extra games, and its time allows for them.
 * @param {Format} format
 * @param {Plan} plan
 * @param {{ lengthS: number, rounds: number }} extent An arena's, and a Swiss's.
 */
export function estimate(format, plan, extent) {
  const { people, restS } = plan;
  const boards = Math.floor(people / 2);
  if (format === 'arena') {
    const each = Math.ceil(extent.lengthS / (slowestOf(1, plan) + restS));
    return { each, games: each * boards, seconds: extent.lengthS + slowestOf(1, plan) };
  }
  const rounds = roundsOf(format, people, extent.rounds);
  const turn = slowestOf(boards, plan) + restS;
  if (format === 'round_robin') return { each: 2 * (people - 1), games: people * (people - 1), seconds: rounds * turn };
  if (format === 'swiss') return { each: 2 * rounds, games: 2 * rounds * boards, seconds: 2 * rounds * turn };
  const matches = Array.from({ length: rounds }, (_, fromLast) => Math.min(2 ** fromLast, people - 2 ** fromLast));
  return { each: 2 * rounds, games: 2 * (people - 1), seconds: matches.reduce((sum, count) => sum + knockoutRound(count, plan), 0) };
}

/**
 * One more than it takes to find a winner.
 * @param {number} people
 */
export function suggestedRounds(people) {
  return Math.min(Math.ceil(Math.log2(Math.max(people, 2))) + 1, mostUsefulRounds(people));
}

/**
 * The longest arena and the longest Swiss that end in time.
 * @param {Plan} plan
 * @param {number} seconds
 */
export function extentWithin(plan, seconds) {
  const round = estimate('swiss', plan, { lengthS: 0, rounds: 1 }).seconds;
  const minutes = Math.floor((seconds - slowestOf(1, plan)) / 60);
  return { lengthS: 60 * Math.max(1, minutes), rounds: Math.max(1, Math.min(Math.floor(seconds / round), mostUsefulRounds(plan.people))) };
}

/**
 * Far beyond half of the field, a Swiss may find no pairing.
 * @param {number} people
 */
function mostUsefulRounds(people) {
  return Math.max(1, Math.min(MOST_ROUNDS, people - 1, Math.ceil(people / 2) + 1));
}

/**
 * @param {number} matches
 * @param {Plan} plan
 */
function knockoutRound(matches, plan) {
  const { clock, restS } = plan;
  const halved = { ...plan, clock: { initial_s: clock.initial_s / 2, increment_s: clock.increment_s / 2 } };
  // The round waits for whichever match stays level the longest.
  const extra = [1, 2, 3].reduce((sum, times) => sum + 1 - (1 - CHANCE_OF_A_LEVEL_MATCH ** times) ** matches, 0);
  return 2 * (slowestOf(matches, plan) + restS) + 2 * extra * (slowestOf(1, halved) + restS);
}

/**
 * The seconds until so many games that began together have all ended.
 * @param {number} games
 * @param {Plan} plan
 */
function slowestOf(games, { clock, cells }) {
  const [usual, long] = [USUAL, LONG].map((game) => {
    const moves = game.cells * cells;
    return Math.min(game.clock * (2 * clock.initial_s + moves * clock.increment_s), game.moveS * moves);
  });
  return long - (long - usual) / Math.sqrt(games);
}
