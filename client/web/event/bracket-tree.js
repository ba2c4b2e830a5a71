// A knock-out's bracket as a tree of boxes, for the event's page and the projector. Rounds count from 0 here.
import { h } from '../ui/dom.js';
import { rosterOf } from './names.js';
import { roundName } from './wording.js';
/** @import { EventMatch, EventView } from '../wire.js' */
/** @import { Roster } from './names.js' */

/** @type {Record<string, string | undefined>} */
const DECIDED = { tie_break: 'extra games', seed: 'by seed', forfeit: 'by forfeit' };

/**
 * The final, once it has begun.
 * @param {EventView} view
 */
export function finalOf({ bracket, rounds }) {
  return bracket?.[(rounds ?? 0) - 1]?.[0];
}

/**
 * How far each entrant has come, in a word. Empty in other formats.
 * @param {EventView} view
 */
export function roundsReached(view) {
  const reached = new Map((view.bracket ?? []).flatMap((matches, round) => matches.flatMap((match) => match.entrants.map((entrant) => [entrant ?? 0, roundName(view, round + 1)]))));
  // A large round does not come by the socket, and whoever is still in has reached it.
  if (view.bracket?.at(-1)?.length === 0) {
    for (const row of view.standings) if (!row.eliminated && !row.withdrawn) reached.set(row.entrant, roundName(view, view.bracket.length));
  }
  const winner = finalOf(view)?.winner;
  return winner ? reached.set(winner, 'Winner') : reached;
}

/**
 * One part of the bracket: a run of matches, and the later ones that they lead to.
 * @param {EventView} view
 * @param {{ round: number, size: number, part: number, boxed?: number }} what The run is the `part`th of `size` matches in `round`.
 * After `boxed` rounds, only the lines go on.
 */
export function drawTree(view, { round: first, size, part, boxed = Infinity }) {
  const roster = rosterOf(view);

  /**
   * @param {number} round
   * @param {number} place
   * @returns {HTMLElement}
   */
  function branch(round, place) {
    const feeders = round > first && h('div', { class: 'feeders' }, branch(round - 1, 2 * place), branch(round - 1, 2 * place + 1));
    return h('div', { class: 'branch' }, feeders, round - first < boxed && drawMatch(view, roster, round, place));
  }

  return h('div', { class: 'tree' }, branch(first + Math.log2(size), part));
}

/**
 * @param {EventView} view
 * @param {Roster} roster
 * @param {number} round
 * @param {number} place
 */
function drawMatch(view, roster, round, place) {
  const match = view.bracket?.[round]?.[place];
  // Before its round has begun, a match has whoever has already won their way to it.
  const entrants = match ? match.entrants.filter(Boolean) : [0, 1].map((side) => view.bracket?.[round - 1]?.[2 * place + side]?.winner);
  const lines = entrants.map((entrant, side) => {
    if (!entrant) return h('p', { class: 'contender' }, h('span', { class: 'unseen' }, 'Not yet known'));
    const fate = match?.games && match.winner ? (match.winner === entrant ? ' through' : ' beaten') : '';
    return h(
      'p',
      { class: `contender${fate}${entrant === view.you?.entrant ? ' yours' : ''}` },
      h('span', { class: 'seed' }, h('span', { class: 'unseen' }, 'Seed '), String(roster.rows.get(entrant)?.seed ?? '')),
      h('span', { class: 'name' }, ...roster.name(entrant)),
      match && h('small', {}, remarkOn(match, entrant)),
      match && match.entrants[1] !== null && h('b', {}, `${match.points[side]}${match.corrected ? '*' : ''}`),
      fate === ' through' && h('span', { class: 'unseen' }, ', the winner'),
    );
  });
  return h('div', { class: match?.room ? 'match in-play' : 'match', role: 'group', 'aria-label': roundName(view, round + 1) }, ...lines);
}

/**
 * @param {EventMatch} match
 * @param {number} entrant
 */
function remarkOn({ entrants, winner, games, decided_by: decidedBy }, entrant) {
  if (!entrants[1]) return 'bye';
  if (!winner) return games > 2 && entrant === entrants[0] && DECIDED.tie_break;
  return winner === entrant && DECIDED[decidedBy ?? ''];
}
