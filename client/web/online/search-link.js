// The address of a search for a stranger: `/?seek=180-2`, or `/?seek=untimed&board=9x9&rated`.
import { readRules, rulesQuery } from '../game/variants.js';
/** @import { Listing, Rules, TimeControl } from '../wire.js' */

/**
 * @typedef {object} Wish
 * @property {TimeControl | null} clock
 * @property {Rules} [rules]
 * @property {boolean} [rated]
 * @property {string | null} [join] A waiting room to try first.
 */

/** @param {Wish} wish */
export function searchLink({ clock, rules, rated, join }) {
  return `/?seek=${clock ? `${clock.initial_s}-${clock.increment_s}` : 'untimed'}${rulesQuery({ rules })}${rated ? '&rated' : ''}${join ? `&join=${join}` : ''}`;
}

/**
 * The search that this page's address asks for, if any.
 * @returns {Wish | { problem: string } | null}
 */
export function readSearchLink() {
  const query = new URLSearchParams(location.search);
  const [seek, initial, increment] = query.get('seek')?.match(/^(?:(\d+)-(\d+)|untimed)/) ?? [];
  if (!seek) return null;
  const linked = readRules(query);
  return { ...linked, clock: initial ? { initial_s: Number(initial), increment_s: Number(increment) } : null, rated: query.get('rated') === '', join: query.get('join') };
}

/**
 * Someone who waits closes their own room to join another's. If the other does the same at that
 * moment, both rooms are gone. Both then work out the same clock and rules to search with, and so they meet.
 * @param {Pick<Listing, 'room' | 'clock' | 'rules' | 'rated'>} own
 * @param {Listing} other
 * @returns {Wish}
 */
export function wishToJoin(own, other) {
  const { clock, rules, rated } = own.room < other.room ? own : other;
  return { clock: clock ? { initial_s: clock.initial_s, increment_s: clock.increment_s } : null, rules, rated, join: other.room };
}
