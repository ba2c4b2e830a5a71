// Plays a game against itself with generated types, and reads it back. Usage: node client.js SITE
import type { Request, ServerMessage, StateMessage } from './messages.js';
import type { components, operations } from './routes.js';

declare const process: { argv: string[] };
const site = process.argv[2];

/** Takes the leftmost open column on each turn. Gives the last state. */
function play(entry: Request, onWaiting?: (room: string) => void): Promise<StateMessage> {
  const socket = new WebSocket(`${site.replace('http', 'ws')}/ws`);
  const send = (request: Request) => socket.send(JSON.stringify(request));
  let seat: number | null | undefined;
  let answered = -1;
  socket.onopen = () => send(entry);
  return new Promise((resolve, reject) => {
    socket.onmessage = ({ data }) => {
      const message: ServerMessage = JSON.parse(data);
      if (message.type === 'error') reject(new Error(message.message));
      if (message.type === 'joined') seat = message.seat;
      if (message.type !== 'state') return;
      if (message.status === 'waiting') onWaiting?.(message.room);
      if (message.status === 'over') {
        socket.close();
        resolve(message);
      } else if (message.turn === seat && message.moves.length > answered) {
        answered = message.moves.length;
        send({ type: 'move', column: message.board[0].indexOf('.') + 1, ply: answered });
      }
    };
  });
}

const { room, game } = await play({ type: 'create', name: 'Ada' }, (room) => play({ type: 'join', room }));
const answer = await fetch(`${site}/api/rooms/${room}/games/${game}`);
const stored: operations['getGame']['responses'][200]['content']['application/json'] = await answer.json();
console.log(stored.players[0], stored.moves, stored.result.reason);

/** Each of these must be refused, or the types would be saying nothing. */
export function mistakes(message: ServerMessage, same: components['schemas']['ServerMessage']) {
  // @ts-expect-error: a move needs its column.
  const move: Request = { type: 'move' };
  // @ts-expect-error: there is no such status.
  const isPaused = message.type === 'state' && message.status === 'paused';
  // @ts-expect-error: a pong has no moves.
  const moves: string = message.type === 'pong' ? message.moves : '';
  // @ts-expect-error: nor has it in the other document.
  const again: string = same.type === 'pong' ? same.moves : '';
  // @ts-expect-error: a finished game has no such field.
  return [move, isPaused, moves, again, stored.turn, same.type === 'state' && same.moves.length];
}
