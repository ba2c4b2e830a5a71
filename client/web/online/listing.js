// A room of the lobby, as a row in a list of games.
import { markedName, shownName } from '../game/names.js';
import { describeTerms } from '../game/variants.js';
import { isForBots, ratingText } from '../rating/marks.js';
import { describeClock } from './clocks.js';
import { holdsSeat, noteSeenWaiting } from './memory.js';
/** @import { Listing } from '../wire.js' */
/** @import { Entry } from './game-list.js' */

/**
 * @param {Listing} listing
 * @returns {Entry}
 */
export function publicGame(listing) {
  const { room, status, spectators, clock, days } = listing;
  const open = status === 'waiting' && !isForBots(listing);
  const own = holdsSeat(room);
  const facts = [describeTerms(listing), describeClock(clock, days), status === 'over' && 'finished', spectators && `${spectators} watching`];
  return {
    href: open || own ? `/r/${room}` : `/r/${room}?watch`,
    title: playerNames(listing),
    detail: facts.filter(Boolean).join(' · '),
    action: own ? 'Resume' : open ? 'Join' : 'Watch',
    followed: () => open && noteSeenWaiting(listing),
  };
}

/** @param {Pick<import('../wire.js').State, 'players' | 'bots' | 'ratings'>} room */
function playerNames({ players, bots, ratings }) {
  const figures = ratings?.map((each) => each && ` (${ratingText(each)})`);
  const [first, second] = players.map((player, index) => player && [...markedName(shownName(player.name), bots?.[index]), figures?.[index]]);
  return [...(first ?? []), ...(second ? [' v ', ...second] : [])];
}
