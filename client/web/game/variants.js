// The rules that a game can have, in words and in links. What they allow is judged in Rust.
/** @import { State } from '../wire.js' */

/** @typedef {Required<import('../wire.js').Rules>} Rules */
/** @typedef {Pick<State, 'moves' | 'rules' | 'opening' | 'swapped'>} Game */

/** @type {Rules} */
export const ORDINARY = { columns: 7, rows: 6, pop_out: false, start: 'empty' };
export const SIDES = [4, 5, 6, 7, 8, 9];
const STARTS = { empty: '', swap: 'swap rule', balanced: 'balanced start' };

/**
 * @param {Pick<Game, 'rules'>} holder The wire leaves the ordinary rules out.
 * @returns {Rules}
 */
export function rulesOf({ rules }) {
  return { ...ORDINARY, ...rules };
}

/**
 * The game in a state or a record, without all else.
 * @param {Game} holder
 * @returns {Game}
 */
export function gameOf({ moves, rules, opening, swapped }) {
  return { moves, rules, opening, swapped };
}

/**
 * Whether it is the solved game, however it starts.
 * @param {Rules} rules
 */
export function isClassicBoard({ columns, rows, pop_out: popOut }) {
  return columns === ORDINARY.columns && rows === ORDINARY.rows && !popOut;
}

/**
 * The number of the first move that is still its maker's. An opening's discs are nobody's, and nor is one that has changed hands.
 * @param {Game} game
 */
export function firstOwnPly({ opening, swapped }) {
  return (opening ?? 0) + (swapped ? 1 : 0);
}

/** @param {Game} game */
export function bothHaveMoved({ moves, opening }) {
  return moves.length >= (opening ?? 0) + 2;
}

/**
 * "7 × 6 PopOut" or "9 × 9, swap rule". Empty for the ordinary rules.
 * @param {Pick<Game, 'rules'>} holder
 */
export function describeRules(holder) {
  const rules = rulesOf(holder);
  const start = STARTS[rules.start];
  return rulesQuery(holder) && `${rules.columns}\u00a0×\u00a0${rules.rows}${rules.pop_out ? ' PopOut' : ''}${start ? `, ${start}` : ''}`;
}

/**
 * The same, after "Rated" if it is.
 * @param {Pick<Game, 'rules'> & { rated?: boolean }} holder
 */
export function describeTerms(holder) {
  return [holder.rated && 'Rated', describeRules(holder)].filter(Boolean).join(' · ');
}

/**
 * A sentence or two for each rule that an ordinary game lacks.
 * @param {Pick<Game, 'rules'>} holder
 */
export function extraRules(holder) {
  const { pop_out: popOut, start } = rulesOf(holder);
  return [
    popOut && 'Instead of dropping a disc, you may pop one of your own out of the bottom row. Those above it fall.',
    start === 'swap' && 'After the first disc, Player 2 may swap instead of moving: the two change seats and colours, and the disc stays. So a strong first disc helps the opponent.',
    start === 'balanced' && 'The game begins with a few discs on the board, which lead to a tie with best play.',
  ].filter((rule) => rule !== false);
}

/**
 * What a link adds for these rules, such as `&board=9x7&pop_out`.
 * @param {Pick<Game, 'rules'>} holder
 */
export function rulesQuery(holder) {
  const { columns, rows, pop_out: popOut, start } = rulesOf(holder);
  const board = `${columns}x${rows}`;
  return (board === '7x6' ? '' : `&board=${board}`) + (popOut ? '&pop_out' : '') + (start === 'empty' ? '' : `&start=${start}`);
}

/**
 * @param {URLSearchParams} query
 * @returns {{ rules: Rules } | { problem: string }}
 */
export function readRules(query) {
  const size = (query.get('board') ?? '7x6').match(/^\s*(-?\d+)\s*[x×]\s*(-?\d+)\s*$/i);
  if (!size) return { problem: '"board" is not read. It takes the columns and then the rows, as in board=9x7' };
  const [, columns, rows] = size.map(Number);
  if (!SIDES.includes(columns)) return { problem: `a board has 4 to 9 columns, not ${columns}` };
  if (!SIDES.includes(rows)) return { problem: `a board has 4 to 9 rows, not ${rows}` };
  const start = /** @type {Rules['start']} */ (query.get('start')?.toLowerCase() ?? 'empty');
  if (!Object.keys(STARTS).includes(start)) return { problem: 'the start is none of empty, swap and balanced' };
  const popOut = query.get('pop_out') ?? 'false';
  if (!/^(|1|true|0|false)$/i.test(popOut)) return { problem: 'pop_out is neither true nor false' };
  const rules = { columns, rows, pop_out: !/0|false/i.test(popOut), start };
  return start === 'balanced' && !isClassicBoard(rules) ? { problem: 'a balanced start needs the 7x6 board, without PopOut' } : { rules };
}
