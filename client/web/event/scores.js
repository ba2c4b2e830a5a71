// What an event's game is worth, and how it came to that.
import { counted } from '../game/wording.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { EventGame } from '../wire.js' */
/** @import { Roster } from './names.js' */

/** @type {Record<string, string | undefined>} */
const HOW_ENDED = { resign: 'resigned', time: 'on time', abandoned: 'forfeited', repetition: 'by repetition' };
/** @type {Record<string, string | undefined>} */
const FORFEITS = {
  no_show: 'Forfeited: no first move',
  both_absent: 'Both were absent',
  withdrawn: 'Forfeited: the loser had left',
  removed: 'Forfeited: the loser was removed',
};

/**
 * What a game that has ended gives each seat.
 * @param {EventGame} game
 */
export function pointsOf(game) {
  return game.points ?? playedPoints(game);
}

/**
 * "Ann 2–0 Bob".
 * @param {EventGame} game
 * @param {Roster} roster
 * @returns {Child[]}
 */
export function scoreText(game, roster) {
  const [first, second] = game.entrants.map(roster.name);
  return [...first, game.result ? ` ${pointsOf(game).join('–')} ` : ' v ', ...second];
}

/**
 * "23 moves · resigned", and anything that has changed its worth since.
 * @param {EventGame} game
 */
export function howText(game) {
  const { result, moves, opening, forfeit } = game;
  const played = () => (isVoid(game) ? ['Closed with no result'] : [counted(moves.length - (opening ?? 0), 'move'), HOW_ENDED[result?.reason ?? '']]);
  const ending = !result ? ['In play'] : forfeit ? [FORFEITS[forfeit] ?? 'Forfeited'] : played();
  const changed = game.annulled ? 'counts for nobody' : game.corrected && `corrected by the organiser from ${playedPoints(game).join('–')}`;
  return [game.tie_break && 'Half clock', ...ending, changed].filter(Boolean).join(' · ');
}

/** @param {EventGame} game */
export function playedPoints(game) {
  const winner = game.result?.winner;
  return isVoid(game) ? [0, 0] : [1, 2].map((seat) => (winner ? 2 * Number(winner === seat) : 1));
}

/**
 * Whether neither came, or the operator closed its room.
 * @param {EventGame} game
 */
function isVoid({ result }) {
  return !result?.winner && result?.reason === 'abandoned';
}
