// The sentences that say what is going on in an event, and why.
import { counted } from '../game/wording.js';
import { finalOf } from './bracket-tree.js';
import { entrantName, rosterOf } from './names.js';
import { dateText, isSplitByTieBreak, ordinal, roundName } from './wording.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { EventView, You } from '../wire.js' */

const NO_GAME = 'The event is over. No game was played.';
const HELD = 'The organiser has put the event on hold. No new game starts until they resume it.';
/** @type {Record<string, string | undefined>} */
const WAITING_FOR = {
  rest: 'A short rest, then your next game.',
  opponent: 'Finding your next opponent…',
  rate_limit: "Your address has reached the server's limit on games, so your next must wait.",
  round: 'Waiting for the other games of this round.',
  paused: 'You are paused, and get no games until you resume.',
  held: HELD,
};
/** @type {Record<string, string | undefined>} */
const BYES = {
  swiss: 'You have a bye in this round, which is worth 4 points.',
  knockout: 'You have a bye, and go straight to the next round.',
};
/** @type {Record<string, string | undefined>} */
const CUT_SHORT = {
  ended: 'The organiser ended it early',
  no_pairing: 'It ended early, as no further round could be paired without a repeat',
  held_too_long: 'It ended after 30 days on hold',
};
/** @type {Record<string, string | undefined>} */
const FINAL_DECIDED = {
  tie_break: ', after extra games on half the clock',
  seed: ', so the higher seed has won',
  forfeit: ' when the other finalist left',
};

/**
 * What is going on, for someone who has not entered.
 * @param {EventView} view
 * @returns {Child[]}
 */
export function stageText(view) {
  const { status, finishing, held, playing, games, standings } = view;
  if (status === 'waiting') return [view.entrants || view.starts_at ? startText(view) : 'Nobody has entered yet.'];
  if (finishing) return [view.cut_short === 'ended' && 'The organiser has ended the event. ', 'The last games are being finished.'];
  if (held) return [HELD];
  if (status === 'running') return [(finalOf(view)?.games ?? 0) > 2 ? 'The final was level, and goes on with extra games on half the clock.' : 'The event is under way.'];
  const winners = standings.filter((row) => row.rank === 1 && !row.unplayed);
  if (!winners.length || games === playing) return [NO_GAME];
  if (winners.length === 1) return [...entrantName(winners[0]), ' has won the event.'];
  return ['The event is over, and first place is shared.'];
}

/**
 * Why an event has ended as it has, where its table leaves that open. Empty if there is nothing to explain.
 * @param {EventView} view
 * @returns {Child[]}
 */
export function finishText(view) {
  const { status, cut_short: cutShort, round, rounds, standings: [first, second] } = view;
  if (status !== 'over') return [];
  const early = cutShort ? [`${CUT_SHORT[cutShort] ?? 'It ended early'}${round ? `, ${cutShort === 'no_pairing' ? 'after' : 'in'} round ${round} of ${rounds}` : ''}. `] : [];
  const final = finalOf(view);
  if (final?.winner) return [`The final ended ${[...final.points].sort((a, b) => b - a).join('–')}${FINAL_DECIDED[final.decided_by ?? ''] ?? ''}.`];
  if (!second || second.rank === 1 || second.points !== first.points || !isSplitByTieBreak(second, view)) return early;
  const figures = `${first.sonneborn_berger.toLocaleString('en')} to ${second.sonneborn_berger.toLocaleString('en')}`;
  return [...early, ...entrantName(second), ` also has ${counted(first.points, 'point')}. The tie-break, for results against stronger opponents, decides by ${figures}.`];
}

/**
 * What an entrant is waiting for, or how it has ended for them.
 * @param {EventView} view
 * @param {You} you
 * @param {boolean} isPaused Ahead of the view, by the reader's own choice.
 */
export function waitingText(view, you, isPaused) {
  if (view.status === 'over') return outcomeText(view, you);
  if (you.waiting === 'end' || you.withdrawn) return doneText(view, you);
  if (isPaused) return WAITING_FOR.paused;
  if (view.status === 'waiting') return `You are in. ${startText(view)}`;
  if (you.waiting === 'bye') return BYES[view.format] ?? 'You sit out this round, and play again later.';
  if (you.waiting === 'round' && view.format === 'swiss' && !you.match) return 'You are in, and play from the next round.';
  if (you.waiting === 'round' && you.match?.winner === you.entrant) return 'You are through. Waiting for the other matches of this round.';
  return WAITING_FOR[(you.waiting === 'paused' ? 'opponent' : you.waiting) ?? ''] ?? 'Waiting for your next game…';
}

/**
 * How an entrant's match of this round stands. Empty if they have none.
 * @param {EventView} view
 * @returns {Child[]}
 */
export function matchText(view) {
  const { you, round, status } = view;
  const own = you?.match?.entrants.indexOf(you.entrant) ?? 0;
  const opponent = you?.match?.entrants[1 - own];
  if (!you?.match || !opponent || !round || status === 'over') return [];
  const { points } = you.match;
  const roster = rosterOf(view);
  // A message has only the top of a large field, which may lack the opponent's name.
  const isNamed = roster.rows.has(opponent) || roster.rows.size >= view.entrants;
  return [`${roundName(view, round)}: ${points[own]}–${points[1 - own]}`, ...(isNamed ? [' against ', ...roster.name(opponent)] : [' in your match'])];
}

/** @param {EventView} view */
function startText({ starts_at: date, starts_in_ms: inMs, held, entrants }) {
  if (held) return 'The organiser is holding the start back.';
  if (!date) return 'Waiting for the organiser to start.';
  return inMs || entrants >= 2 ? `It starts by itself on ${dateText(date)}.` : 'It starts as soon as two have entered.';
}

/**
 * @param {EventView} view
 * @param {You} you
 */
function doneText(view, you) {
  if (you.withdrawn) return you.annulled ? 'You have been withdrawn before half of your games, so they count for nobody.' : 'You are withdrawn, and keep your points.';
  if (you.eliminated) return 'You have lost your match, and are out. You can stay and watch.';
  if (you.bye && you.bye === view.round) return `${BYES.swiss} You have no game left.`;
  return `${you.won + you.tied + you.lost ? 'You have played your last game' : 'There is no game left for you'}. Others are finishing theirs.`;
}

/**
 * @param {EventView} view
 * @param {You} you
 */
function outcomeText({ standings, games }, you) {
  const isShared = standings.some((row) => row.rank === you.rank && row.entrant !== you.entrant);
  if (!games) return NO_GAME;
  if (you.annulled) return 'The event is over. You left before half of your games, so they do not count.';
  if (you.unplayed) return 'The event is over. You did not play a game.';
  if (you.rank === 1 && !isShared) return 'You have won the event!';
  return `The event is over. You ${isShared ? 'share' : 'took'} ${ordinal(you.rank)} place.`;
}
