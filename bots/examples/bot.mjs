// Plays one game at random, by whatever rules its room has.
// Needs no package on Node 22 or later, Deno or Bun.
//
//   node bot.mjs ws://localhost:8080/ws [ROOM]

const [url, room] = process.argv.slice(2);
if (!url) fail('usage: node bot.mjs ws://localhost:8080/ws [ROOM]');
if (!globalThis.WebSocket) fail('Use Node 22 or later, or pass --experimental-websocket to Node 20.');

// These say only that the room moved on while a message was on its way.
const OUTDATED = ['stale', 'not_playing', 'no_offer', 'too_early'];
const TEMPORARY = ['unavailable', 'rate_limited', 'server_full'];
const TRIES = 60;

/** @type {object} */
let entry = { type: room ? 'join' : 'quick', room, name: 'JavaScript' };
const hello = { type: 'hello', key: crypto.randomUUID(), bot: true };
let socket, claiming;
let seat = 0;
let answered = 0;
let triesLeft = 0;
connect();

function connect() {
  socket = new WebSocket(url);
  answered = 0;
  socket.onopen = () => [hello, entry].forEach(send);
  socket.onerror = socket.onclose = () => retry(`The connection to ${url} failed.`);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === 'joined') {
      seat = message.seat;
      triesLeft = TRIES;
      entry = { type: 'join', room: message.room, token: message.token };
      console.log(`Seat ${seat} in room ${message.room}`);
    } else if (message.type === 'error' && !OUTDATED.includes(message.code)) {
      (TEMPORARY.includes(message.code) ? retry : fail)(message.message);
    } else if (message.type === 'state') {
      answer(message);
    }
  };
}

/**
 * Once the bot has a seat, it comes back to it whenever the connection fails.
 * @param {string} cause
 */
function retry(cause) {
  if (triesLeft-- === 0) fail(cause);
  hangUp();
  setTimeout(connect, 1000);
}

/**
 * Agrees to start again, refuses a draw, moves on its turn, and claims a game that was left.
 * @param {import('../../client/web/wire.js').State} state
 */
function answer({ version, game, rules, moves, board, turn, offer, claim, result }) {
  clearTimeout(claiming);
  if (result) {
    console.log(`Winner: ${result.winner ?? 'nobody'}. Moves: ${moves}`);
    hangUp();
    return;
  }
  if (claim?.by === seat) claimAfter(claim.in_ms);
  // A spectator's arrival repeats a version, which needs no second answer.
  if (version === answered) return;
  answered = version;
  if (offer && offer.by !== seat) {
    send({ type: offer.kind === 'restart' ? 'restart' : 'decline', game });
  } else if (turn === seat) {
    const drops = [...board[0]].flatMap((cell, x) => (cell === '.' ? [{ column: x + 1 }] : []));
    const bottom = rules?.pop_out ? [...board[board.length - 1]] : [];
    const pops = bottom.flatMap((cell, x) => (cell === `${seat}` ? [{ column: x + 1, pop: true }] : []));
    const legal = [...drops, ...pops];
    send({ type: 'move', ...legal[Math.floor(Math.random() * legal.length)], game, ply: moves.length });
  }
}

/** @param {number} ms */
function claimAfter(ms) {
  claiming = setTimeout(() => {
    send({ type: 'claim' });
    claimAfter(1000);
  }, ms);
}

function hangUp() {
  clearTimeout(claiming);
  socket.onclose = socket.onerror = socket.onmessage = null;
  socket.close();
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
