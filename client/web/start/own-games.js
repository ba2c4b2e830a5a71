// The start page's list of the player's games.
import { describeRules } from '../game/variants.js';
import { createGameList } from '../online/game-list.js';
import { fetchHistory } from '../player/api.js';
import { withNotedGames } from '../player/migration.js';
import { followOverview } from '../player/overview.js';
import { privateLinkButton } from '../player/private-link.js';
import { opponentOf, outcomeOf } from '../player/results.js';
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
 * @param {AbortSignal} signal
 * @param {Element} next
 * @param {() => void} changed Called when the player's rooms may be others than before.
 */
export function showOwnGames(signal, next, changed) {
  const list = createGameList('Your games');
  const more = h('div', { class: 'row even' }, h('a', { class: 'button quiet', href: '/me' }, 'All games and your record'), privateLinkButton('quiet'));
  const element = h('div', { class: 'own' }, list.element, more);
  /** @type {Entry[]} */
  let finished = [];

  followOverview(signal, {
    async loadGames() {
      const answer = await fetchHistory(FINISHED_SHOWN);
      reportLimit(answer);
      if (answer.ok) finished = (await withNotedGames(answer.body, FINISHED_SHOWN)).slice(0, FINISHED_SHOWN).map(resultEntry);
      return answer.ok;
    },
    show(overview) {
      const { started, invites } = roomsToList(overview);
      const entries = [...started.slice(0, IN_PLAY_SHOWN), ...invites.slice(0, WAITING_SHOWN), ...finished];
      list.show(entries);
      if (!entries.length) element.remove();
      else if (!element.isConnected) next.before(element);
      changed();
    },
    failed: reportLimit,
  });
}

/**
 * @param {PlayedGame} played
 * @returns {Entry}
 */
function resultEntry(played) {
  const detail = [outcomeOf(played), describeRules(played)].filter(Boolean).join(' · ');
  return { href: `/r/${played.room}/${played.game}`, title: ['Against ', ...opponentOf(played)], detail, action: 'Replay' };
}
