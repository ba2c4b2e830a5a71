// Whether a command whose answer is missing has been carried out, as far as a later state tells.
import { popIn } from '../board/discs.js';
/** @import { Request, Seat, State } from '../wire.js' */

/** @typedef {Extract<Request, { type: 'move' | 'swap' | 'resign' | 'claim' | 'abort' | 'draw' | 'restart' | 'takeback' | 'accept' | 'decline' }>} Command */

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
  const samePosition = state.moves === seen.moves && state.swapped === seen.swapped;
  const sameOffer = state.offer?.kind === seen.offer?.kind && state.offer?.by === seen.offer?.by;
  const endedBy = sameGame && state.result?.reason;
  // A move that was taken back may have been made again since. A withdrawal would be only one change.
  const wasReplayed = command.type === 'accept' && samePosition && !state.offer && !state.declined && state.version > seen.version + 1;
  // The move, an offer to take it back and its acceptance are three changes.
  const mayHaveBeenUndone = !state.quick && !state.public && !state.event && state.version > seen.version + 2;
  const takenBack = sameGame && (!state.moves.startsWith(seen.moves) || wasReplayed);
  const agreed = { draw: endedBy === 'agreed' || (endedBy === 'full' && samePosition), restart: !sameGame, takeback: takenBack };
  const openIf = (/** @type {boolean} */ applies) => (applies && sameGame && state.status === seen.status ? 'open' : 'overtaken');
  switch (command.type) {
    case 'move':
      return sameGame && state.moves.startsWith(seen.moves + moveOf(command)) ? 'done' : openIf(samePosition && !mayHaveBeenUndone);
    case 'swap':
      return sameGame && state.swapped ? 'done' : openIf(samePosition);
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
    case 'takeback':
    case 'restart': {
      const isOffered = sameGame && state.offer?.by === seat && state.offer.kind === command.type;
      // It may have arrived and been turned down, and then a repeat would be a second offer.
      const perhapsDeclined = state.declined?.by === seat && state.version !== seen.version;
      return agreed[command.type] || isOffered ? 'done' : openIf(samePosition && sameOffer && !perhapsDeclined);
    }
  }
}

/** @param {Extract<Command, { type: 'move' }>} command */
export function moveOf({ column, pop }) {
  return pop ? popIn(column) : String(column);
}
