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
  const sameGame = state.game === seen.game;
  const samePosition = state.moves === seen.moves;
  const sameOffer = state.offer?.kind === seen.offer?.kind && state.offer?.by === seen.offer?.by;
  const endedBy = sameGame && state.result?.reason;
  const agreed = { draw: endedBy === 'agreed', restart: !sameGame };
  const openIf = (/** @type {boolean} */ applies) => (applies && sameGame && state.status === seen.status ? 'open' : 'overtaken');
  switch (command.type) {
    case 'move':
      return sameGame && state.moves.startsWith(seen.moves + command.column) ? 'done' : openIf(samePosition);
    case 'resign':
      return endedBy === 'resign' ? 'done' : openIf(true);
    case 'claim':
    case 'abort':
      return endedBy === 'abandoned' ? 'done' : openIf(true);
    case 'accept':
      return agreed[command.kind] ? 'done' : openIf(samePosition && sameOffer);
    case 'decline':
      return !sameGame || !sameOffer ? 'done' : openIf(true);
    case 'draw':
    case 'restart': {
      const isOffered = sameGame && state.offer?.by === seat && state.offer.kind === command.type;
      // It may have arrived and been turned down, and then a repeat would be a second offer.
      const perhapsDeclined = state.declined?.by === seat && state.version !== seen.version;
      return agreed[command.type] || isOffered ? 'done' : openIf(samePosition && sameOffer && !perhapsDeclined);
    }
  }
}
