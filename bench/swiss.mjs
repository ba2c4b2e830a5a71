// Plays a Swiss that is held before each round, and times `resume`, whose answer comes once the round
// is paired and its rooms are stored. Meanwhile a thread of its own times the moves of another game.
// It fails if a round takes over a second, or if such a move takes over 100 ms.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

import { connect } from './socket.mjs';

const WebSocket = createRequire(new URL('../tests/', import.meta.url))('ws');

const [url, entrants, rounds] = isMainThread ? process.argv.slice(2) : workerData;
const now = () => performance.timeOrigin + performance.now();
await (isMainThread ? measure() : keepMoving());

async function measure() {
  const terms = { name: 'Benchmark', format: 'swiss', rounds: Number(rounds), clock: { initial_s: 600, increment_s: 0 }, rest_s: 0 };
  const { event, token } = await call('POST', '/api/events', '', terms);
  const order = (/** @type {string} */ name) => call('POST', `/api/events/${event}/${name}`, token);
  const sockets = [];
  while (sockets.length < Number(entrants)) {
    const batch = Array.from({ length: Math.min(64, Number(entrants) - sockets.length) }, () => enter(event));
    sockets.push(...(await Promise.all(batch)));
  }
  const socketOf = new Map(sockets);
  /** @type {{sentAt: number, ms: number}[]} */
  const moves = [];
  new Worker(new URL(import.meta.url), { workerData: [url] }).on('message', (move) => moves.push(move));
  await order('hold');
  await order('start');

  let [seed, paired] = [1, 0];
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  /** Has one of the two resign each game that has been paired since the last time. */
  const finishGames = async () => {
    await order('hold');
    const { games } = await call('GET', `/api/events/${event}/games?before=${paired}`);
    paired += games.length;
    await Promise.all(games.map(({ room, entrants }) => socketOf.get(entrants[Number(random() < 0.5)])(room)));
    while ((await call('GET', `/api/events/${event}`)).playing) await sleep(200);
  };
  const spans = [];
  for (let round = 1; round <= Number(rounds); round++) {
    // The standings of the last results have gone out by then.
    await sleep(1500);
    const from = now();
    await order('resume');
    spans.push({ from, to: now() });
    if ((await call('GET', `/api/events/${event}`)).round !== round) throw new Error(`round ${round} was not paired`);
    await finishGames();
    await order('resume');
    await finishGames();
  }

  const sorted = (/** @type {number[]} */ times) => times.toSorted((a, b) => a - b);
  const movesIn = (/** @type {{from: number, to: number}[]} */ spans) =>
    sorted(moves.filter(({ sentAt, ms }) => spans.some(({ from, to }) => sentAt < to && sentAt + ms > from)).map(({ ms }) => ms));
  const pairing = sorted(spans.map(({ from, to }) => to - from));
  const [before, during] = [spans.map(({ from }) => ({ from: from - 400, to: from - 100 })), spans].map(movesIn);
  console.log('| | Count | Median ms | Slowest ms |\n|---|---|---|---|');
  for (const [label, times] of Object.entries({ 'A round is paired': pairing, 'A move, just before': before, 'A move, meanwhile': during })) {
    console.log(`| ${label} | ${times.length} | ${times[times.length >> 1].toFixed(1)} | ${times.at(-1).toFixed(1)} |`);
  }
  const isMet = pairing.at(-1) <= 1000 && during.at(-1) <= 100;
  console.log(isMet ? '\nPairing is prompt, and holds up no move.' : '\nPairing is slow, or holds up a move.');
  process.exit(isMet ? 0 : 1);
}

/**
 * Gives the entrant's number, and a function that resigns their game in a room once they are there.
 * @param {string} event
 * @returns {Promise<[number, (room: string) => Promise<void>]>}
 */
async function enter(event) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, { skipUTF8Validation: true });
  let present = '';
  socket.on('message', (/** @type {Buffer} */ data) => {
    // Reading the standings would load this process, and not the server.
    if (data.toString('latin1', 0, 15) === '{"type":"event"') return;
    const message = JSON.parse(data.toString());
    if (message.type === 'error') throw new Error(message.message);
    if (message.type === 'joined') present = message.room;
    socket.emit(message.type, message);
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'enter', event, name: 'Bot' }));
  const [{ entrant }] = await once(socket, 'entered');
  const resign = async (/** @type {string} */ room) => {
    while (present !== room) await once(socket, 'joined');
    socket.send('{"type":"resign"}');
  };
  return [entrant, resign];
}

/** Reports how long each move takes to be confirmed, with a pause of 5 ms after each. */
async function keepMoving() {
  const players = [await connect(url), await connect(url)];
  for (;;) {
    const { room } = await players[0]({ type: 'create' }, 'joined');
    await players[1]({ type: 'join', room }, 'joined');
    for (const [ply, column] of [...'271156452347345622674663154275323536411177'].entries()) {
      const sentAt = now();
      await players[ply % 2]({ type: 'move', column: Number(column) }, 'state', (it) => it.room === room && it.moves.length > ply);
      parentPort.postMessage({ sentAt, ms: now() - sentAt });
      await sleep(5);
    }
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {string} [token]
 * @param {object} [body]
 */
async function call(method, path, token, body) {
  // The server closes an old connection, perhaps just as a request goes out on it.
  const headers = { connection: 'close', ...(token && { authorization: `Bearer ${token}` }) };
  const reply = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
  return reply.status === 204 ? null : reply.json();
}
