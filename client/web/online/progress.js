// Whether a command whose answer is missing has been carried out, as far as a later state tells.
/** @import { Request, Seat, State } from '../wire.js' */

/** @typedef {Extract<Request, { type: 'move' | 'resign' | 'claim' | 'abort' | 'draw' | 'restart' | 'accept' | 'decline' }>} Command */

/**
 * `open` means that the command still says what the player meant, and is safe to send again.
 * `overtaken` means that the game has gone on without it.
 * @param {Command} command
 * @param {State} seen What the player was looking at.
 * @param {State} state
 * @param {Seat | null} seat
 * @returns {'done' | 'open' | 'overtaken'}
 */
export function progress(command, seen, state, seat) {
  if (hasEffect(command, seen, state, seat)) return 'done';
  if (state.game !== seen.game || state.status !== seen.status) return 'overtaken';
  const samePosition = state.moves === seen.moves;
  switch (command.type) {
    case 'move':
      return samePosition ? 'open' : 'overtaken';
    case 'accept':
      return samePosition && sameOffer(seen, state) ? 'open' : 'overtaken';
    case 'draw':
    case 'restart': {
      // It may have arrived and been turned down, and then a repeat would be a second offer.
      const perhapsDeclined = state.declined?.by === seat && state.version !== seen.version;
      return samePosition && sameOffer(seen, state) && !perhapsDeclined ? 'open' : 'overtaken';
    }
    default:
      return 'open';
  }
}

/**
 * @param {Command} command
 * @param {State} seen
 * @param {State} state
 * @param {Seat | null} seat
 */
function hasEffect(command, seen, state, seat) {
  const sameGame = state.game === seen.game;
  const endedBy = sameGame && state.result?.reason;
  const agreed = { draw: endedBy === 'agreed', restart: !sameGame };
  switch (command.type) {
    case 'move':
      return sameGame && state.moves.startsWith(seen.moves + command.column);
    case 'resign':
      return endedBy === 'resign';
    case 'claim':
    case 'abort':
      return endedBy === 'abandoned';
    case 'accept':
      return agreed[command.kind];
    case 'decline':
      return !sameGame || !sameOffer(seen, state);
    case 'draw':
    case 'restart':
      return agreed[command.type] || (sameGame && state.offer?.by === seat && state.offer.kind === command.type);
  }
}

/**
 * @param {State} one
 * @param {State} other
 */
function sameOffer(one, other) {
  return one.offer?.kind === other.offer?.kind && one.offer?.by === other.offer?.by;
}
