// What the start page and `/me` show of the games that are not over, and of challenges.
import { onAnswer, withAnswers } from '../challenge/answers.js';
import { createChallengeList } from '../challenge/list.js';
import { closedChallenges, reviewSent } from '../challenge/sent.js';
import { noteOverview, watchWaiting } from '../waiting/watch.js';
import { opponentIn } from './opponents.js';
import { roomsToList } from './room-entry.js';
/** @import { Overview } from '../wire.js' */

/**
 * @param {AbortSignal} signal
 * @param {() => void} redraw Called when the parts have changed between two overviews.
 */
export function createOpenGames(signal, redraw) {
  const challenges = createChallengeList();
  /** @type {Overview | undefined} */
  let latest;
  onAnswer(signal, redraw);

  /**
   * @param {Overview} overview
   * @param {number} askedAt
   */
  function note(overview, askedAt) {
    latest = overview;
    if (!askedAt) return;
    noteOverview(overview, askedAt);
    watchWaiting();
    reviewSent(overview);
  }

  function parts() {
    if (!latest) return undefined;
    const overview = withAnswers(latest);
    const { started, invites } = roomsToList(overview);
    const closed = closedChallenges().map(({ room, opponent }) => {
      return { href: `/r/${room}`, title: ['Challenge to ', ...opponentIn(overview, opponent)], detail: 'Not accepted', action: 'Open' };
    });
    return { overview, started, invites: [...closed, ...invites], challenges: challenges.show(overview.challenges ?? []) };
  }

  return { note, parts };
}
