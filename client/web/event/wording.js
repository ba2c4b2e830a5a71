// What an event's view means, in words.
import { markedName, shownName } from '../game/names.js';
import { describeTerms } from '../game/variants.js';
import { describeClock, describeLength, formatSeconds } from '../online/clocks.js';
/** @import { Reading } from '../online/reading.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { EventRow, EventView, You } from '../wire.js' */

/** @type {Record<string, string | undefined>} */
const WAITING_FOR = {
  start: 'You are in. Waiting for the organiser to start.',
  rest: 'A short rest, then your next game.',
  opponent: 'Finding your next opponent…',
  rate_limit: "Your address has reached the server's limit on games, so your next must wait.",
  round: 'Waiting for the other games of this round.',
  bye: 'You sit out this round, and play again in the next.',
  paused: 'You are paused, and get no games until you resume.',
  end: 'You have played your last game. Others are finishing theirs.',
};
const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });
/** @type {Record<string, string | undefined>} */
const ENDINGS = { one: 'st', two: 'nd', few: 'rd' };

/** @param {number} rank */
export function ordinal(rank) {
  return rank + (ENDINGS[ORDINALS.select(rank)] ?? 'th');
}

/**
 * A removed entrant is in no list, and has no name.
 * @param {Pick<EventRow, 'name' | 'bot'> | undefined} row
 * @returns {Child[]}
 */
export function entrantName(row) {
  return markedName(shownName(row?.name ?? 'Guest'), row?.bot);
}

/**
 * "Arena of 20 min · Clock 1 min + 2 s", after any rules that are not the ordinary ones.
 * @param {EventView} view
 */
export function termsText(view) {
  const { format, duration_s: length, clock } = view;
  const rules = describeTerms(view);
  return `${rules && `${rules} · `}${format === 'arena' ? `Arena of ${describeLength(length ?? 0)}` : 'Round robin'} · ${`Clock ${describeClock(clock)}`.replaceAll(' ', '\u00a0')}`;
}

/**
 * How far the event has come: the time left, or the round.
 * @param {Reading<EventView>} reading
 */
export function progressText(reading) {
  const { status, finishing, ends_in_ms: endsInMs, round, rounds } = reading.state;
  if (status !== 'running') return status === 'over' ? 'Finished' : 'Not started';
  if (finishing) return 'Last games';
  if (round) return `Round ${round} of ${rounds}`;
  return `${formatSeconds(reading.secondsLeft(endsInMs))} left`;
}

/**
 * When an entrant's rest ends, or their wait for a limit, if either is running.
 * @param {Reading<EventView>} reading
 */
export function restText(reading) {
  const { waiting, rest_ms: restMs } = reading.state.you ?? {};
  const seconds = reading.secondsLeft(restMs);
  return seconds > 0 && `The ${waiting === 'rate_limit' ? 'wait' : 'rest'} ends in ${seconds > 60 ? formatSeconds(seconds) : `${seconds} s`}.`;
}

/**
 * What is going on, for someone who has not entered.
 * @param {EventView} view
 * @returns {Child[]}
 */
export function stageText({ status, finishing, entrants, playing, games, standings }) {
  if (status === 'waiting') return [entrants ? 'Waiting for the organiser to start.' : 'Nobody has entered yet.'];
  if (status === 'running') return [finishing ? 'The last games are being finished.' : 'The event is under way.'];
  const winners = standings.filter((row) => row.rank === 1);
  if (!winners.length || games === playing) return ['The event is over. No game was played.'];
  if (winners.length === 1) return [...entrantName(winners[0]), ' has won the event.'];
  return ['The event is over, and first place is shared.'];
}

/**
 * What an entrant is waiting for, or how it has ended for them.
 * @param {EventView} view
 * @param {You} you
 * @param {boolean} isPaused Ahead of the view, by the reader's own choice.
 */
export function waitingText({ status, standings, games }, you, isPaused) {
  if (status === 'over') {
    const isShared = standings.some((row) => row.rank === you.rank && row.entrant !== you.entrant);
    if (!games) return 'The event is over. No game was played.';
    if (you.rank === 1 && !isShared) return 'You have won the event!';
    return `The event is over. You ${isShared ? 'share' : 'took'} ${ordinal(you.rank)} place.`;
  }
  if (isPaused && you.waiting !== 'end') return WAITING_FOR.paused;
  const resumed = status === 'waiting' ? 'start' : 'opponent';
  return WAITING_FOR[(you.waiting === 'paused' ? resumed : you.waiting) ?? ''] ?? 'Waiting for your next game…';
}
