// What is to be said of the moves that someone has made in a puzzle.
import { WON, moveName, moveTitle, movesToWin, outlook, sideAt } from '../engine/outlook.js';
import { legalMoves, resultOf } from '../game/rules.js';
import { pointAtMove } from '../game/threats.js';
import { isClassicBoard } from '../game/variants.js';
import { counted } from '../game/wording.js';
import { faultOf, isBest, isProved } from './faults.js';
import { advice, consequence } from './lessons.js';
/** @import { Question } from '../engine/questions.js' */
/** @import { Move } from './faults.js' */
/** @import { Idea } from './ideas.js' */

/**
 * A win to play out, or a game's mistake to replace with one better move.
 * @typedef {{ from: string, winsIn: number } | { from: string, played: string }} Task
 */

/**
 * @typedef {object} Judgement
 * @property {'open' | 'checking' | 'correct' | 'slower' | 'unproved' | 'missed' | 'shown' | 'solved'} stage
 * @property {string} status
 * @property {string} text
 * @property {import('../board/board.js').Pointer[]} [pointers]
 * @property {Question[]} [needs] What the engine is to answer next.
 * @property {string} [reply] The defence that is due.
 * @property {{ game: string, idea: Idea | null }} [refutation]
 * @property {Idea | null} [idea] That of the solution.
 */

/**
 * @param {import('../game/variants.js').Rules} rules
 * @param {import('./findings.js').Findings} findings
 * @param {import('./best-play.js').BestPlay} bestPlay
 * @returns {(task: Task, line: string, isRevealed: boolean) => Judgement} `line` is the moves since the task's position.
 */
export function createJudge(rules, findings, bestPlay) {
  return (task, line, isRevealed) => ('played' in task ? judgeBetterMove(task, line, isRevealed) : judgeWin(task, line, isRevealed));

  /**
   * Every move that keeps a forced win is correct, however slow. The board fills up, so that ends too.
   * @param {{ from: string, winsIn: number }} task
   * @param {string} line
   * @param {boolean} isRevealed
   * @returns {Judgement}
   */
  function judgeWin({ from, winsIn }, line, isRevealed) {
    const moves = from + line;
    if (resultOf(rules, moves)?.winner) return won(moves, Math.ceil(line.length / 2), winsIn);
    if (isRevealed) return answerAt(moves, 'open');
    const ahead = findings.valuesFor([moves, ...legalMoves(rules, moves).map((move) => moves + move)]);
    if (!line) return { stage: 'open', status: `${sideAt(from.length)} to move and win`, text: `The quickest win takes ${winsIn} moves. Any move that keeps a forced win counts.`, needs: ahead };

    const isAnswered = line.length % 2 === 0;
    const ply = moves.length - (isAnswered ? 2 : 1);
    const move = findings.moveOf(moves.slice(0, ply), moves[ply]);
    if (!move) return checking(moves.slice(0, ply), moves[ply]);
    if (move.after.score <= 0) return miss(move);
    const next = isAnswered ? { needs: ahead } : { reply: bestPlay.bestMove(moves), needs: bestPlay.lineFrom(moves).needs };
    const [left, least] = [move.after, move.before].map((value) => movesToWin(value) - 1);
    const keeps = `${moveTitle(move.played)} keeps the win, with ${counted(left, 'move')} to go`;
    if (isBest(move)) return { stage: 'correct', status: 'Correct! Keep going', text: `${keeps}.`, ...next };
    return { stage: 'slower', status: 'Correct, but slower', text: `${keeps}. Another ${least ? `leaves only ${least}` : 'makes four at once'}.`, ...next };
  }

  /**
   * @param {string} game
   * @param {number} made
   * @param {number} least
   * @returns {Judgement}
   */
  function won(game, made, least) {
    const idea = bestPlay.ideaOf(game);
    const how = idea ? `, by ${idea.name}: ${idea.story}` : '.';
    return { stage: 'solved', status: 'Solved!', text: `You won in ${made}${how}${made > least ? ` The quickest win takes ${least}.` : ''}`, idea };
  }

  /**
   * Every move that is no mistake is correct.
   * @param {{ from: string, played: string }} task
   * @param {string} attempt
   * @param {boolean} isRevealed
   * @returns {Judgement}
   */
  function judgeBetterMove({ from, played }, attempt, isRevealed) {
    if (isRevealed) return answerAt(from, 'shown');
    if (!attempt) return { stage: 'open', status: `Find a better move for ${sideAt(from.length)}`, text: `In the game, move ${from.length + 1} was ${moveName(played)}.`, needs: findings.valuesFor([from + played, from]) };
    const [mistake, move] = [findings.moveOf(from, played), findings.moveOf(from, attempt)];
    if (!mistake || !move) return checking(from, attempt, findings.valuesFor([from + played]));
    const fault = faultOf(move);
    if (fault === 'missed win') return { stage: 'missed', status: 'Not that one', text: `${sideAt(from.length)} can make four in a row at once.` };
    if (fault && fault !== 'doubt') return miss(move);
    const correct = /** @type {const} */ ({ stage: 'solved', status: 'Correct!' });
    if (!isProved(move)) {
      // Where the mistake was to allow four at once, any move that does not is proved to be better.
      if (mistake.after.score <= 1 - WON) return { ...correct, text: `${moveTitle(attempt)} does not lose at once. What follows is only estimated.` };
      return { stage: 'unproved', status: 'Not proved', text: `The search could not prove ${moveName(attempt)} good or bad.` };
    }
    const better = findings.bestMove(from);
    const { idea, needs } = winningIdea(from + attempt, move.after);
    if (!better || needs.length) return checking(from, attempt, [{ want: 'best', moves: from }, ...needs]);
    const text = isBest(move) ? `${moveTitle(attempt)} is a best move.${winsBy('It', idea)}` : `${moveTitle(attempt)} is good enough.${winsBy('It', idea)} ${advice(move, better)}`;
    return { ...correct, text, idea };
  }

  /**
   * @param {string} from
   * @param {Judgement['stage']} stage
   * @returns {Judgement}
   */
  function answerAt(from, stage) {
    const [before, better] = [findings.valueOf(from), isClassicBoard(rules) ? bestPlay.bestMove(from) : findings.bestMove(from)];
    const { idea, needs } = winningIdea(from, before);
    if (!before || !better || needs.length) return { stage: 'checking', status: 'Looking for the answer…', text: '', needs: [...findings.valuesFor([from]), { want: 'best', moves: from }, ...needs] };
    const text = advice({ before }, better) + winsBy('It', idea) + (stage === 'open' ? ' Play it to go on.' : '');
    return { stage, status: 'The answer', text, pointers: pointAtMove(from, better, 'good'), idea };
  }

  /**
   * The words wait for all that they say, so that a screen reader hears them once.
   * @param {Move} move
   * @returns {Judgement}
   */
  function miss(move) {
    const missed = /** @type {const} */ ({ stage: 'missed', status: 'Not that one' });
    if (!isClassicBoard(rules)) return { ...missed, ...consequence(move) };
    const { from, played, before, after } = move;
    const { game, needs } = bestPlay.lineFrom(from + played);
    const reply = game.at(from.length + 1);
    const [theirs, own] = [bestPlay.ideaFrom(from + played, after), winningIdea(from, before)];
    const unknown = [...(reply ? [] : needs), ...theirs.needs, ...own.needs];
    if (unknown.length) return checking(from, played, unknown);
    const verb = after.score === 1 - WON ? 'makes four' : 'answers';
    const answered = reply ? `: ${sideAt(from.length + 1)} ${verb} in ${moveName(reply)}${theirs.idea ? `, and wins by ${theirs.idea.name}` : ''}` : '';
    const text = `${moveTitle(played)} ${after.score ? '' : 'only '}${outlook(after)}${answered}.${winsBy('The solution', own.idea)}`;
    return { ...missed, text, needs, refutation: { game, idea: theirs.idea }, idea: own.idea };
  }

  /**
   * @param {string} moves
   * @param {import('../engine/questions.js').Value | undefined} value Its worth to the reader.
   */
  function winningIdea(moves, value) {
    return isClassicBoard(rules) && value && value.score > 0 ? bestPlay.ideaFrom(moves, value) : { idea: null, needs: [] };
  }

  /**
   * @param {string} from
   * @param {string} attempt
   * @param {Question[]} [more]
   * @returns {Judgement}
   */
  function checking(from, attempt, more = []) {
    return { stage: 'checking', status: 'Checking…', text: `You chose ${moveName(attempt)}.`, needs: [...findings.valuesFor([from + attempt, from]), ...more] };
  }
}

/**
 * @param {string} subject
 * @param {Idea | null} idea
 */
function winsBy(subject, idea) {
  return idea ? ` ${subject} wins by ${idea.name}.` : '';
}
