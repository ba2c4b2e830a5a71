// What the engine's answers say about a game, and what is left to ask.
import { columnOf, isPop, seatAt } from '../board/discs.js';
import { WON, valueOfMove } from '../engine/outlook.js';
import { legalMoves, resultOf } from '../game/rules.js';
import { isClassicBoard } from '../game/variants.js';
import { faultOf } from './faults.js';
/** @import { Answer, Question, Value } from '../engine/questions.js' */
/** @import { Fault, Move } from './faults.js' */

/** @typedef {Move & { fault: Fault, better: string | undefined }} Mistake `better` is a best move, once it is known. */
/** @typedef {ReturnType<typeof createFindings>} Findings */

/** On the classic board, searches are at their longest between the opening book and the middle game. */
const SLOW_PLIES = { from: 9, to: 13 };

/**
 * @param {Pick<import('./study.js').Study, 'rules' | 'opening'>} study
 * @param {Answer} answer
 */
export function createFindings({ rules, opening }, answer) {
  /** An opening's discs are nobody's moves, and under the swap rule the first is not meant to be the best. */
  const firstJudged = Math.max(opening, rules.start === 'swap' ? 1 : 0);
  const endValue = remembered(endValueOf);
  const faultOfMove = remembered((key) => faultOf(JSON.parse(key)));

  /**
   * Undefined until it is known. A longer search counts only if it has proved something, so that estimates stay comparable.
   * @param {string} moves
   */
  function valueOf(moves) {
    const deeper = answer({ want: 'value', moves, patient: true });
    return endValue(moves) ?? (deeper?.isEstimate === false ? deeper : answer({ want: 'value', moves }));
  }

  /**
   * @param {string} moves
   * @returns {Value | null}
   */
  function endValueOf(moves) {
    const result = resultOf(rules, moves);
    return result && { score: result.winner ? (result.winner === seatAt(moves.length) ? WON : -WON) : 0, isEstimate: false };
  }

  /**
   * The mover's value after each legal move.
   * @param {string} moves
   */
  function options(moves) {
    return new Map(legalMoves(rules, moves).map((move) => [move, valueAfter(moves, move)]));
  }

  /**
   * @param {string} from
   * @param {string} played
   */
  function valueAfter(from, played) {
    const reply = valueOf(from + played);
    return reply && valueOfMove(reply);
  }

  /**
   * @param {string} from
   * @param {string} played
   * @returns {Move | null} Null until its values are known.
   */
  function moveOf(from, played) {
    const [before, after] = [valueOf(from), valueAfter(from, played)];
    return before && after ? { rules, from, played, before, after } : null;
  }

  /** @param {string} game */
  function movesOf(game) {
    return [...game].map((played, ply) => moveOf(game.slice(0, ply), played)).slice(firstJudged);
  }

  /**
   * The mistakes, and the moves in doubt.
   * @param {string} game
   * @returns {Mistake[]}
   */
  function faultsOf(game) {
    return movesOf(game).flatMap((move) => {
      const fault = move && faultOfMove(JSON.stringify(move));
      return fault ? [{ ...move, fault, better: bestMove(move.from) }] : [];
    });
  }

  /** @param {string} moves */
  function bestMove(moves) {
    return answer({ want: 'best', moves });
  }

  /**
   * The questions that give these positions their values.
   * @param {string[]} positions
   * @returns {Question[]}
   */
  function valuesFor(positions) {
    return positions.filter((moves) => !endValue(moves)).map((moves) => ({ want: 'value', moves }));
  }

  /**
   * All that the page shows, the most urgent first. The game is solved from its end, since later
   * positions are quick and what they prove shortens the earlier searches.
   * @param {string} game
   * @param {string} shown The moves on the board.
   * @returns {Question[]}
   */
  function questionsFor(game, shown) {
    const remoteness = (/** @type {string} */ move) => Math.abs(columnOf(move) - (rules.columns + 1) / 2) + (isPop(move) ? rules.columns : 0);
    const near = [shown, ...legalMoves(rules, shown).sort((one, other) => remoteness(one) - remoteness(other)).map((move) => shown + move)];
    const urgent = [...near, ...beginnings(game).reverse()];
    const isSlow = (/** @type {string} */ { length }) => isClassicBoard(rules) && length >= SLOW_PLIES.from && length <= SLOW_PLIES.to;
    return [
      ...valuesFor([...urgent.filter((moves) => !isSlow(moves)), ...urgent.filter(isSlow)]),
      ...faultsOf(game).map(({ from }) => /** @type {Question} */ ({ want: 'best', moves: from })),
      ...near.filter((moves) => valueOf(moves)?.isEstimate).map((moves) => /** @type {Question} */ ({ want: 'value', moves, patient: true })),
    ];
  }

  /** @param {string} game The value after each number of its moves, from none. */
  const valuesOf = (game) => beginnings(game).map(valueOf);
  /** @param {string} game The questions that judge all its moves, from its end. */
  const valuesForGame = (game) => valuesFor(beginnings(game).slice(firstJudged).reverse());
  return { answer, firstJudged, bestMove, valuesForGame, valueOf, valuesOf, options, moveOf, movesOf, faultsOf, valuesFor, questionsFor };
}

/** @param {string} game */
function beginnings(game) {
  return Array.from({ length: game.length + 1 }, (_, ply) => game.slice(0, ply));
}

/**
 * The page is drawn again after each answer, and a game may have 400 moves.
 * @template T
 * @param {(key: string) => T} workOut
 * @returns {(key: string) => T}
 */
export function remembered(workOut) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, workOut(key))).get(key);
}
