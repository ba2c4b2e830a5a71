// The games that the audience is shown.
import { once } from 'node:events';
import { createRequire } from 'node:module';

const WebSocket = createRequire(new URL('../../tests/', import.meta.url))('ws');

export const TIE = '121212212121343434434343565656656565777777';
const MOVE_MS = 1000;

/** Public timed games, each with a move a second and rematches without end. */
export async function startGames(url, count) {
  const games = { rooms: [], latencies: [], movedAt: new Map() };
  for (let index = 0; index < count; index++) {
    const table = await openTable(url, { public: true, clock: { initial_s: 600, increment_s: 2 } });
    games.rooms.push(table.room);
    keepPlaying(table, games, performance.now() + (index * MOVE_MS) / count);
  }
  return games;
}

export async function finishedGame(url, name) {
  const table = await openTable(url, { name });
  for (let ply = 0; ply < TIE.length; ply++) await move(table);
  for (const player of table.players) player.socket.close();
  return table.room;
}

/** A wall that notes how long after each move it is shown. */
export async function openWall(url, { rooms, movedAt }) {
  const delays = [];
  const socket = await connect(url, ({ type, room, game, moves }) => {
    const key = type === 'wall_state' && `${room} ${game} ${moves}`;
    if (movedAt.has(key)) delays.push(performance.now() - movedAt.get(key));
    movedAt.delete(key);
  });
  movedAt.clear();
  socket.send(JSON.stringify({ type: 'wall', rooms }));
  return { delays, close: () => socket.close() };
}

async function keepPlaying(table, { latencies, movedAt }, firstAt) {
  for (let due = firstAt; ; due += MOVE_MS) {
    await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
    const { status, game, moves } = table.players[0].state;
    if (status === 'over') {
      for (const player of table.players) player.send({ type: 'restart' });
      await Promise.all(table.players.map((player) => player.until((state) => state.game > game)));
    } else {
      movedAt.set(`${table.room} ${game} ${TIE.slice(0, moves.length + 1)}`, performance.now());
      latencies.push(await move(table));
    }
  }
}

/** Makes the next move, and gives the milliseconds until the opponent had it. */
async function move({ players }) {
  const { turn, moves } = players[0].state;
  const [mover, opponent] = players[0].seat === turn ? players : [players[1], players[0]];
  const isShown = (state) => state.moves.length > moves.length;
  const began = performance.now();
  mover.send({ type: 'move', column: Number(TIE[moves.length]) });
  await opponent.until(isShown);
  const took = performance.now() - began;
  await mover.until(isShown);
  return took;
}

async function openTable(url, options) {
  const host = await enter(url, { type: 'create', ...options });
  const guest = await enter(url, { type: 'join', room: host.state.room });
  await host.until((state) => state.status === 'playing');
  return { room: host.state.room, players: [host, guest] };
}

async function enter(url, request) {
  let wake = () => {};
  const player = {
    socket: await connect(url, (message) => {
      if (message.type === 'joined') player.seat = message.seat;
      if (message.type === 'state') player.state = message;
      wake();
    }),
    send: (message) => player.socket.send(JSON.stringify(message)),
    async until(test) {
      while (!player.state || !test(player.state)) await new Promise((resolve) => (wake = resolve));
    },
  };
  player.send(request);
  await player.until(() => true);
  return player;
}

async function connect(url, received) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`);
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    if (message.type === 'error') throw new Error(message.message);
    received(message);
  });
  await once(socket, 'open');
  return socket;
}
