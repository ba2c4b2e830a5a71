// A room of the lobby, as a row in a list of games.
import { markedName, shownName } from '../game/names.js';
import { describeRules } from '../game/variants.js';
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
  const open = status === 'waiting';
  const own = holdsSeat(room);
  const facts = [describeRules(listing), describeClock(clock, days), status === 'over' && 'finished', spectators && `${spectators} watching`];
  return {
    href: open || own ? `/r/${room}` : `/r/${room}?watch`,
    title: playerNames(listing),
    detail: facts.filter(Boolean).join(' · '),
    action: own ? 'Resume' : open ? 'Join' : 'Watch',
    followed: () => open && noteSeenWaiting(listing),
  };
}

/** @param {Pick<import('../wire.js').State, 'players' | 'bots'>} room */
function playerNames({ players, bots }) {
  const [first, second] = players.map((player, index) => player && markedName(shownName(player.name), bots?.[index]));
  return [...(first ?? []), ...(second ? [' v ', ...second] : [])];
}
