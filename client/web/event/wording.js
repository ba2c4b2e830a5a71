// An event's terms and its progress, in words.
import { describeTerms } from '../game/variants.js';
import { counted } from '../game/wording.js';
import { describeClock, describeLength, formatSeconds } from '../online/clocks.js';
/** @import { Reading } from '../online/reading.js' */
/** @import { EventRow, EventView } from '../wire.js' */

export const FORMAT_NAMES = { arena: 'Arena', swiss: 'Swiss', knockout: 'Knock-out', round_robin: 'Round robin' };
const LAST_ROUNDS = ['Final', 'Semi-finals', 'Quarter-finals'];
const DAY_S = 86_400;
const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });
/** @type {Record<string, string | undefined>} */
const ENDINGS = { one: 'st', two: 'nd', few: 'rd' };

/** @param {number} rank */
export function ordinal(rank) {
  return rank + (ENDINGS[ORDINALS.select(rank)] ?? 'th');
}

/**
 * "Arena of 20 min · Clock 1 min + 2 s", after any rules that are not the ordinary ones.
 * @param {EventView} view
 */
export function termsText(view) {
  const { format, duration_s: length, rounds, clock } = view;
  const rules = describeTerms(view);
  const extent = format === 'arena' ? ` of ${describeLength(length ?? 0)}` : format === 'swiss' ? ` of ${counted(rounds ?? 0, 'round')}` : '';
  return `${rules && `${rules} · `}${FORMAT_NAMES[format] ?? 'Event'}${extent} · ${`Clock ${describeClock(clock)}`.replaceAll(' ', '\u00a0')}`;
}

/** @param {EventView} view */
export function scoringText({ format }) {
  const points = 'A win is 2 points and a tie is 1.';
  const tieBreak = 'With equal points, results against stronger opponents rank higher.';
  if (format === 'knockout') return `A match is two games. ${points} A level match goes on with up to three more on half the clock, and then the higher seed goes through.`;
  return format === 'swiss' ? `Each round is a match of two games. ${points} A bye is 4. ${tieBreak}` : `${points} ${tieBreak}`;
}

/**
 * "Round 2", or in a knock-out "Semi-finals".
 * @param {Pick<EventView, 'format' | 'rounds'>} view
 * @param {number} round From 1.
 */
export function roundName({ format, rounds }, round) {
  return (format === 'knockout' && LAST_ROUNDS[(rounds ?? 0) - round]) || `Round ${round}`;
}

/**
 * How far the event has come: the time until its start, the time left, or the round.
 * @param {Reading<EventView>} reading
 */
export function progressText(reading) {
  const view = reading.state;
  const { status, finishing, held, ends_in_ms: endsInMs, round, rounds } = view;
  if (status === 'over') return view.cut_short ? 'Ended early' : 'Finished';
  if (status === 'waiting') return held ? 'On hold' : countdownText(reading.secondsLeft(view.starts_in_ms));
  if (finishing) return 'Last games';
  const suffix = held ? ', on hold' : '';
  if (round) return roundName(view, round).replace(/\d$/, `$& of ${rounds}`) + suffix;
  return `${formatSeconds(held ? Math.ceil((endsInMs ?? 0) / 1000) : reading.secondsLeft(endsInMs))} left${suffix}`;
}

/** @param {number} seconds */
function countdownText(seconds) {
  if (!seconds) return 'Not started';
  return `Starts in ${seconds >= 2 * DAY_S ? counted(Math.round(seconds / DAY_S), 'day') : formatSeconds(seconds)}`;
}

/**
 * In the reader's own time zone, which it names.
 * @param {string} date
 */
export function dateText(date) {
  return new Date(date).toLocaleString(undefined, { weekday: 'long', day: 'numeric', month: 'long', hour: 'numeric', minute: '2-digit', timeZoneName: 'short' });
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
 * A word beside a name, for what its figures do not explain.
 * @param {EventRow} row
 * @param {EventView} view
 */
export function noteOn(row, { status, round }) {
  if (row.annulled) return 'left, not counted';
  if (row.withdrawn) return 'left';
  if (status === 'over') return row.unplayed ? 'did not play' : '';
  if (row.eliminated) return 'out';
  if (row.absent) return 'away';
  return row.paused ? 'paused' : row.bye && row.bye === round ? 'bye' : '';
}

/**
 * Whether the tie-break is what parts this row from another.
 * @param {EventRow} row
 * @param {EventView} view
 */
export function isSplitByTieBreak(row, { format, standings }) {
  return format !== 'knockout' && !row.unplayed && standings.some((other) => other.points === row.points && !other.unplayed && other.rank !== row.rank);
}
