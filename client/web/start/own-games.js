// The start page's list of the player's games.
import { createGameList } from '../online/game-list.js';
import { heldSeats } from '../online/memory.js';
import { fetchHistory } from '../player/api.js';
import { followOverview } from '../player/overview.js';
import { privateLinkButton } from '../player/private-link.js';
import { opponentOf, outcomeOf, withNotedGames } from '../player/results.js';
import { roomsToList } from '../player/room-entry.js';
import { h } from '../ui/dom.js';
import { reportLimit } from '../ui/notices.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { PlayedGame } from '../wire.js' */

// Each kind has its own share, so that invites which nobody took cannot push a game off the list.
const IN_PLAY_SHOWN = 20;
const WAITING_SHOWN = 5;
const FINISHED_SHOWN = 5;

/**
 * The list stands before `next` while it has a row.
 * @param {Element} next
 * @param {() => void} changed Called when the player's rooms may be others than before.
 */
export function createOwnGames(next, changed) {
  const list = createGameList('Your games');
  const more = h('div', { class: 'row even' }, h('a', { class: 'button quiet', href: '/me' }, 'All games and your record'), privateLinkButton('quiet'));
  const element = h('div', { class: 'own' }, list.element, more);
  /** @type {Entry[]} */
  let finished = [];
  let hasHeard = false;

  const refresh = followOverview({
    isShown: () => next.isConnected,
    async loadGames() {
      const answer = await fetchHistory(FINISHED_SHOWN);
      reportLimit(answer);
      if (answer.ok) finished = (await withNotedGames(answer.body, FINISHED_SHOWN)).slice(0, FINISHED_SHOWN).map(resultEntry);
      return answer.ok;
    },
    show(overview) {
      const { started, invites } = roomsToList(overview);
      hasHeard = true;
      draw([...started.slice(0, IN_PLAY_SHOWN), ...invites.slice(0, WAITING_SHOWN), ...finished]);
      changed();
    },
    failed(answer) {
      reportLimit(answer);
      if (!hasHeard) draw(unfinishedAsLastSeen());
    },
  });

  /** @param {Entry[]} entries */
  function draw(entries) {
    list.show(entries);
    if (!entries.length) element.remove();
    else if (!element.isConnected) next.before(element);
  }

  return { refresh };
}

/** @returns {Entry[]} */
function unfinishedAsLastSeen() {
  const seats = heldSeats().filter((seat) => !seat.over).slice(0, IN_PLAY_SHOWN);
  return seats.map(({ room }) => ({ href: `/r/${room}`, title: [`Room ${room}`], detail: 'Unfinished', action: 'Resume' }));
}

/**
 * @param {PlayedGame} played
 * @returns {Entry}
 */
function resultEntry(played) {
  return { href: `/r/${played.room}/${played.game}`, title: ['Against ', ...opponentOf(played)], detail: outcomeOf(played), action: 'Replay' };
}
