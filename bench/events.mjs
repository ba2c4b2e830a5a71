// Plays one arena for each number of bots. It fails if the largest pairs more slowly than in 2 s at
// p99, or if a game there costs over a quarter more than in the smallest.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const WebSocket = createRequire(new URL('../tests/', import.meta.url))('ws');

const MOVE_MS = 1000;
const text = /** @type {const} */ ({ type: 'string' });
const { values: options } = parseArgs({
  options: { url: { ...text, multiple: true }, bots: text, 'warm-up-s': text, 'measure-s': text },
});
const urls = options.url;

console.log('| Bots | Games | Moves/s | Pairing wait p50 ms | p99 ms | Server CPU ms/game | µs/move |\n|---|---|---|---|---|---|---|');
const rows = [];
for (const bots of options.bots.split(' ').map(Number)) {
  const row = await measure(bots);
  const cells = [bots, row.games, row.movesPerSecond, row.p50, row.p99].map(Math.round);
  console.log(`| ${cells.join(' | ')} | ${row.cpuMsPerGame.toFixed(2)} | ${Math.round(row.cpuUsPerMove)} |`);
  rows.push(row);
}
const [smallest, largest] = [rows[0], rows.at(-1)];
const isMet = largest.p99 <= 2000 && largest.cpuMsPerGame <= 1.25 * smallest.cpuMsPerGame;
console.log(isMet ? '\nPairing is prompt, and the cost of a game is level.' : '\nPairing is slow, or the cost of a game grows.');
process.exit(isMet ? 0 : 1);

/** @param {number} count */
async function measure(count) {
  const terms = { name: 'Benchmark', format: 'arena', clock: { initial_s: 300, increment_s: 2 }, duration_s: 86400, rest_s: 0 };
  const { event, token } = await (await call('POST', '/api/events', '', terms)).json();
  const waits = [];
  const sockets = [];
  for (let first = 0; first < count; first += 100) {
    const numbers = Array.from({ length: Math.min(100, count - first) }, (_, index) => first + index);
    sockets.push(...(await Promise.all(numbers.map((number) => startBot(event, number, waits)))));
  }
  await call('POST', `/api/events/${event}/start`, token);
  await sleep(1000 * Number(options['warm-up-s']));

  const before = await usage();
  waits.length = 0;
  await sleep(1000 * Number(options['measure-s']));
  const after = await usage();
  const [cpuS, games, moves] = after.map((value, index) => value - before[index]);
  const sorted = waits.toSorted((a, b) => a - b);
  if (!sorted.length) throw new Error('no game ended, so nothing was measured');

  await call('DELETE', `/api/events/${event}`, token);
  // A game that was left in play would end on time during the next measurement.
  for (const socket of sockets) socket.send('{"type":"resign"}', () => socket.close());
  await Promise.all(sockets.map((socket) => once(socket, 'close')));
  return {
    games,
    movesPerSecond: moves / Number(options['measure-s']),
    p50: sorted[Math.floor(sorted.length * 0.5)],
    p99: sorted[Math.floor(sorted.length * 0.99)],
    cpuMsPerGame: (1e3 * cpuS) / games,
    cpuUsPerMove: (1e6 * cpuS) / moves,
  };
}

/**
 * A bot that plays at random. It adds to `waits` the time from each result to its next game.
 * @param {string} event
 * @param {number} number
 * @param {number[]} waits
 */
async function startBot(event, number, waits) {
  const socket = new WebSocket(`${urls[number % urls.length].replace('http', 'ws')}/ws`, { skipUTF8Validation: true });
  const send = (/** @type {object} */ message) => socket.send(JSON.stringify(message));
  let seed = number + 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  let [seat, answered, endedAt] = [0, -1, 0];
  const entered = new Promise((resolve) => {
    socket.on('message', (/** @type {Buffer} */ data) => {
      // Reading the standings would load this process, and not the server.
      if (data.toString('latin1', 0, 15) === '{"type":"event"') return;
      const message = JSON.parse(data.toString());
      if (message.type === 'entered') resolve(socket);
      if (message.type === 'error' && message.code !== 'not_playing') throw new Error(message.message);
      if (message.type === 'joined') {
        if (endedAt) waits.push(performance.now() - endedAt);
        [seat, answered, endedAt] = [message.seat, -1, 0];
      }
      if (message.type !== 'state') return;
      if (message.status === 'over') endedAt ||= performance.now();
      if (message.turn !== seat || answered === message.moves.length) return;
      const ply = (answered = message.moves.length);
      const open = [...message.board[0].matchAll(/\./g)];
      const column = open[Math.floor(random() * open.length)].index + 1;
      // A first move comes at any time in its second, so that the games do not move in step.
      setTimeout(() => send({ type: 'move', column, ply }), ply ? MOVE_MS : ((number * 0.618) % 1) * 2 * MOVE_MS);
    });
  });
  await once(socket, 'open');
  send({ type: 'hello', key: `a-bot-in-${event}-${String(number).padStart(8, '0')}`, bot: true });
  send({ type: 'enter', event, name: 'Bot' });
  return entered;
}

/** The servers' CPU seconds, finished games and moves so far. */
async function usage() {
  const pages = await Promise.all(urls.map(async (url) => (await fetch(`${url}/metrics`)).text()));
  const names = ['process_cpu_seconds_total', 'connect4_games_finished_total', 'connect4_moves_total'];
  return names.map((name) => pages.reduce((sum, page) => sum + Number(page.match(`\n${name} (.*)`)[1]), 0));
}

/**
 * @param {string} method
 * @param {string} path
 * @param {string} token
 * @param {object} [body]
 */
async function call(method, path, token, body) {
  const reply = await fetch(urls[0] + path, { method, headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
  return reply;
}
