// Plays one game at random. Needs no package on Node 22 or later, Deno or Bun.
//
//   node bot.mjs ws://localhost:8080/ws [ROOM]

const [url, room] = process.argv.slice(2);
if (!url) fail('usage: node bot.mjs ws://localhost:8080/ws [ROOM]');
if (!globalThis.WebSocket) fail('Use Node 22 or later, or pass --experimental-websocket to Node 20.');

const socket = new WebSocket(url);
let seat = 0;
let answered = '';

socket.onopen = () => send({ type: room ? 'join' : 'quick', room, name: 'JavaScript' });
socket.onerror = () => fail(`The connection to ${url} failed.`);
socket.onclose = () => fail('The server closed the connection.');
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === 'joined') {
    seat = message.seat;
    console.log(`Seat ${seat} in room ${message.room}`);
  } else if (message.type === 'error' && !['stale', 'not_playing'].includes(message.code)) {
    fail(message.message);
  } else if (message.type === 'state') {
    answer(message);
  }
};

/**
 * @param {{game: number, moves: string, board: string[], turn: ?number, result: ?{winner: ?number}}} state
 */
function answer({ game, moves, board, turn, result }) {
  if (result) {
    console.log(`Winner: ${result.winner ?? 'nobody'}. Moves: ${moves}`);
    socket.onclose = socket.onerror = socket.onmessage = null;
    socket.close();
  } else if (turn === seat && answered !== `${game}:${moves}`) {
    // A spectator's arrival repeats the position, which needs no second answer.
    answered = `${game}:${moves}`;
    const open = [1, 2, 3, 4, 5, 6, 7].filter((column) => board[0][column - 1] === '.');
    send({ type: 'move', column: open[Math.floor(Math.random() * open.length)], game, ply: moves.length });
  }
}

/** @param {object} message */
function send(message) {
  socket.send(JSON.stringify(message));
}

/**
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  console.error(cause);
  process.exit(1);
}
