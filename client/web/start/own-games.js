// The start page's list of this browser's games.
import { shownName } from '../game/names.js';
import { createGameList } from '../online/game-list.js';
import { playerNames } from '../online/listing.js';
import { forgetRoom, heldSeats, pastGames } from '../online/memory.js';
import { getJson } from '../ui/api.js';
import { isolated } from '../ui/dom.js';
/** @import { Entry } from '../online/game-list.js' */
/** @import { HeldSeat } from '../online/memory.js' */
/** @import { State } from '../wire.js' */

// Each kind has its own share, so that invites which nobody took cannot push a game off the list.
const IN_PLAY_SHOWN = 20;
const WAITING_SHOWN = 5;
const FINISHED_SHOWN = 5;
const LOOK_AGAIN_MS = 3000;

/**
 * The list stands before `next` while it has a row.
 * @param {Element} next
 */
export function createOwnGames(next) {
  const list = createGameList('Your games');
  let timer = 0;
  // This also covers a return by the Back button.
  document.addEventListener('visibilitychange', () => document.hidden || refresh());

  async function refresh() {
    if (!next.isConnected) return;
    const held = await Promise.all(seatsToAskAbout().map(async (seat) => ({ seat, state: await stateOf(seat.room) })));
    const entries = [...held.flatMap(({ seat, state }) => heldGame(seat, state)), ...finishedGames()];
    list.show(entries);
    if (!entries.length) list.element.remove();
    else if (!list.element.isConnected) next.before(list.element);
    // A rematch may begin at any moment.
    clearTimeout(timer);
    if (held.some(({ state }) => state && state !== 'gone' && state.result && state.offer)) timer = setTimeout(refresh, LOOK_AGAIN_MS);
  }

  return { refresh };
}

/** A room whose game was over is among them, as a rematch may have been offered or begun since. */
function seatsToAskAbout() {
  const seats = heldSeats();
  return [
    ...seats.filter((seat) => !seat.over && !seat.waiting).slice(0, IN_PLAY_SHOWN),
    ...seats.filter((seat) => seat.over).slice(0, FINISHED_SHOWN),
    ...seats.filter((seat) => seat.waiting).slice(0, WAITING_SHOWN),
  ];
}

/**
 * @param {string} room
 * @returns {Promise<State | 'gone' | null>} Null if the server does not answer.
 */
async function stateOf(room) {
  /** @type {import('../ui/api.js').Answer<State>} */
  const answer = await getJson(`/api/rooms/${room}`);
  if (answer.ok) return answer.body;
  if (!answer.missing) return null;
  forgetRoom(room);
  return 'gone';
}

/**
 * @param {HeldSeat} seat
 * @param {State | 'gone' | null} state
 * @returns {Entry[]} Nothing where there is nothing to come back to.
 */
function heldGame({ room, over }, state) {
  if (state === 'gone') return [];
  const entry = { href: `/r/${room}`, title: state ? playerNames(state) : [`Room ${room}`], detail: 'Unfinished', action: 'Resume' };
  if (!state) return over ? [] : [entry];
  if (state.status === 'waiting') return [{ ...entry, detail: 'Waiting for an opponent' }];
  if (state.status === 'playing') return [{ ...entry, detail: `At move ${state.moves.length + 1}` }];
  if (state.status !== 'over') return [entry];
  if (state.offer) return [{ ...entry, detail: 'A rematch is offered', action: 'Open' }];
  return over ? [] : [{ ...entry, detail: 'Ended while you were away', action: 'Open' }];
}

/** @returns {Entry[]} */
function finishedGames() {
  return pastGames().slice(0, FINISHED_SHOWN).map(({ room, game, opponent, outcome }) => ({
    href: `/r/${room}/${game}`,
    title: ['Against ', isolated(shownName(opponent))],
    detail: outcome,
    action: 'Replay',
  }));
}
