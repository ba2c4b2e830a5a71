// The start page's list of the player's games.
import { describeTerms } from '../game/variants.js';
import { createGameList } from '../online/game-list.js';
import { fetchHistory } from '../player/api.js';
import { withNotedGames } from '../player/migration.js';
import { followOverview } from '../player/overview.js';
import { privateLinkButton } from '../player/private-link.js';
import { ago, opponentOf, outcomeOf } from '../player/results.js';
import { h, setChildren } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { NOT_LOADED, reportLimit } from '../ui/notices.js';
import { load } from '../ui/storage.js';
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
  const element = h('div', { class: 'own' });
  const notLoaded = errorLine(NOT_LOADED);
  /** @type {PlayedGame[]} */
  let finished = [];
  /** Null if it has failed to load. @type {ReturnType<typeof import('../player/open-games.js').createOpenGames> | null | undefined} */
  let open;

  followOverview(signal, {
    async loadGames() {
      const answer = await fetchHistory(FINISHED_SHOWN);
      reportLimit(answer);
      if (answer.ok) finished = (await withNotedGames(answer.body, FINISHED_SHOWN)).slice(0, FINISHED_SHOWN);
      return answer.ok;
    },
    async show(overview, askedAt) {
      // Once games have been counted in this browser, the count must be kept true.
      if (overview.rooms.length || overview.challenges || overview.events || overview.opponents.length || 'at' in load('waiting', {})) {
        open ??= await import('../player/open-games.js').then(({ createOpenGames }) => createOpenGames(signal, draw), () => null);
      }
      open?.note(overview, askedAt);
      draw();
    },
    failed: reportLimit,
  });

  function draw() {
    if (signal.aborted) return;
    const { started = [], invites = [], challenges } = open?.parts() ?? {};
    const entries = [...started.slice(0, IN_PLAY_SHOWN), ...invites.slice(0, WAITING_SHOWN), ...finished.map(resultEntry)];
    list.show(entries);
    setChildren(element, [open === null && notLoaded, challenges, list.element, more], list.element);
    if (!entries.length && !challenges && open !== null) element.remove();
    else if (!element.isConnected) next.before(element);
    changed();
  }
}

/**
 * @param {PlayedGame} played
 * @returns {Entry}
 */
function resultEntry(played) {
  const detail = [outcomeOf(played), describeTerms(played), ago(played.ended_at)].filter(Boolean).join(' · ');
  return { href: `/r/${played.room}/${played.game}`, title: ['Against ', ...opponentOf(played)], detail, action: 'Replay', game: played };
}
