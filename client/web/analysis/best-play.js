// How a game on the classic board goes on when both sides play their best.
import { movesToWin } from '../engine/outlook.js';
import { resultOf } from '../game/rules.js';
import { threatsAgainst, winningMoves } from '../game/threats.js';
import { ORDINARY } from '../game/variants.js';
import { remembered } from './findings.js';
import { ideaAt } from './ideas.js';
/** @import { Answer, Question, Value } from '../engine/questions.js' */

/** How a longer win ends says little about its first move. */
const LONGEST_WITH_IDEA = 12;

/** @typedef {ReturnType<typeof createBestPlay>} BestPlay */

/** @param {Answer} answer */
export function createBestPlay(answer) {
  const ideaIn = remembered(ideaAt);
  /** To the engine a block that comes too late is no better than any move, but a person would make it. */
  const forcedMove = remembered((moves) => (winningMoves(ORDINARY, moves).at(0) ?? threatsAgainst(ORDINARY, moves).at(0))?.move);

  /**
   * Undefined until it is known.
   * @param {string} moves
   */
  function bestMove(moves) {
    return forcedMove(moves) ?? answer({ want: 'best', moves });
  }

  /**
   * The game to its end or, with the question that takes it further, as far as it is known.
   * @param {string} moves
   * @returns {{ game: string, needs: Question[] }}
   */
  function lineFrom(moves) {
    if (resultOf(ORDINARY, moves)) return { game: moves, needs: [] };
    const move = bestMove(moves);
    return move ? lineFrom(moves + move) : { game: moves, needs: [{ want: 'best', moves }] };
  }

  /**
   * What decides best play from here, which is settled once nothing is needed.
   * @param {string} moves
   * @param {Value} value The worth of that position, to either side.
   */
  function ideaFrom(moves, value) {
    if (!value.score || movesToWin(value) > LONGEST_WITH_IDEA) return { idea: null, needs: [] };
    const { game, needs } = lineFrom(moves);
    return { idea: needs.length || game.length < moves.length + 2 ? null : ideaOf(game), needs };
  }

  /** @param {string} game One that ends with four in a row. */
  function ideaOf(game) {
    return ideaIn(game.slice(0, -2));
  }

  return { bestMove, lineFrom, ideaFrom, ideaOf };
}
