// Fails unless every notice arrives once within a minute, and the bystanders' median move is at most a fifth slower meanwhile.
import { fork, spawn } from 'node:child_process';
import { createECDH, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from './socket.mjs';

const AT_ONCE = 50;
const QUIET_MS = 10_000;
const LONGEST_BURST_MS = 60_000;

// The bystanders have a process of their own, so that they do not wait for the push service's.
await (process.send ? standBy(process.argv[2]) : measure(process.argv[2], process.argv[3], Number(process.argv[4])));

/** @param {string} program @param {string} store @param {number} count */
async function measure(program, store, count) {
  /** @type {string[]} */
  const arrived = [];
  const service = createServer((request, response) => {
    arrived.push(request.url);
    request.resume().on('end', () => response.writeHead(201).end());
  });
  await once(service.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${service.address().port}`;
  const flags = ['--listen', '127.0.0.1:0', '--log-level', 'warn', '--store', store, '--push-origins', origin];
  const server = spawn(program, flags, { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => server.kill());
  const url = (await once(createInterface(server.stdout), 'line'))[0].split(' ')[2];

  const keys = { p256dh: createECDH('prime256v1').generateKeys('base64url'), auth: randomBytes(16).toString('base64url') };
  const games = [];
  await inLanes(url, count, async (ask, number) => {
    const key = `the-key-of-the-player-number-${number}`;
    const body = JSON.stringify({ endpoint: `${origin}/${number}`, keys });
    await fetch(`${url}/api/me/push`, { method: 'PUT', headers: { authorization: `Bearer ${key}` }, body });
    await ask({ type: 'hello', key: `${key}-opponent` }, 'welcome');
    games[number] = await ask({ type: 'create', patient: true, days: 3 }, 'joined');
    await ask({ type: 'hello', key }, 'welcome');
    await ask({ type: 'join', room: games[number].room }, 'joined');
    await ask({ type: 'leave' }, 'left');
  });

  const bystanders = fork(import.meta.filename, [url]);
  process.on('exit', () => bystanders.kill());
  const median = async () => bystanders.send('median') && (await once(bystanders, 'message'))[0];
  await once(bystanders, 'message');
  await sleep(QUIET_MS);
  const before = await median();
  const began = performance.now();
  await inLanes(url, count, async (ask, number) => {
    await ask({ type: 'join', room: games[number].room, token: games[number].token }, 'joined');
    await ask({ type: 'move', column: 4 }, 'state', (state) => state.moves === '4');
  });
  while (arrived.length < count && performance.now() - began < LONGEST_BURST_MS) await sleep(50);
  const [seconds, during] = [(performance.now() - began) / 1000, await median()];
  await sleep(QUIET_MS);
  const after = await median();

  const [devices, slowdown] = [new Set(arrived).size, during / ((before + after) / 2)];
  console.log(`${arrived.length} notices reached ${devices} devices in ${seconds.toFixed(1)} s.`);
  console.log(`A bystander's median move: ${[before, during, after].map((ms) => ms.toFixed(3)).join(', ')} ms before, during and after.`);
  bystanders.kill();
  server.kill();
  await once(server, 'exit');
  process.exit(arrived.length === count && devices === count && slowdown <= 1.2 ? 0 : 1);
}

/** Plays a move every 10 ms, and answers each message with the median time since the last. @param {string} url */
async function standBy(url) {
  const seats = [await connect(url), await connect(url)];
  const times = [];
  process.on('message', () => process.send(times.sort((a, b) => a - b).splice(0).find((_, index, all) => index === all.length >> 1)));
  process.send('ready');
  for (;;) {
    const { room } = await seats[0]({ type: 'create' }, 'joined');
    await seats[1]({ type: 'join', room }, 'joined');
    for (const [ply, column] of [...'271156452347345622674663154275323536411177'].entries()) {
      await sleep(10);
      const sent = performance.now();
      await seats[ply % 2]({ type: 'move', column: Number(column) }, 'state', (state) => state.room === room && state.moves.length > ply);
      times.push(performance.now() - sent);
    }
  }
}

/** Does a job for each number, on a few sockets at once. @param {string} url @param {number} count @param {Function} job */
async function inLanes(url, count, job) {
  let next = 0;
  const lane = async () => {
    const ask = await connect(url);
    while (next < count) await job(ask, next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
}
