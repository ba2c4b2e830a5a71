// The floods. Each prepares its sockets, and gives a function that starts it. `mark` is the text that
// comes once for each piece of work that the server has done.
import { setTimeout as sleep } from 'node:timers/promises';

const SOCKETS = 990;
/** Just within the default `--message-rate`. */
const EVERY_MS = 60;
const CONNECTIONS = 200;

export const FLOODS = {
  rematches: {
    title: '495 pairs resign and rematch',
    mark: '"status":"over"',
    async prepare(address) {
      const pairs = await several(SOCKETS / 2, () => seatPair(address));
      return () => pace(pairs, ([host, guest], round) => (round % 3 === 2 ? guest : host).send({ type: round % 3 ? 'restart' : 'resign' }));
    },
  },
  rooms: sending('990 sockets open patient rooms', '"joined"', () => ({ type: 'create', patient: true })),
  walls: sending('990 sockets ask for walls of 24 out of 9,600 rooms', '"type":"wall",', (count, rooms) => {
    const first = (count * 24 * 7) % rooms.length;
    return { type: 'wall', rooms: rooms.slice(first, first + 24) };
  }),
  codes: sending('990 sockets repeat a dead code', '"no_room"', () => ({ type: 'watch', room: '22222222' })),
  pings: sending('990 sockets ping', '"pong"', () => ({ type: 'ping' })),
  crowd: {
    title: '990 spectators of one room chat',
    mark: '"type":"chat"',
    async prepare(address, rooms) {
      const sockets = await several(SOCKETS, () => address.socket());
      await Promise.all(sockets.map((socket) => socket.enter({ type: 'watch', room: rooms[0] })));
      return () => pace(sockets, (socket) => socket.send({ type: 'chat', text: 'x'.repeat(200) }), 2000);
    },
  },
  sockets: repeating('200 sockets are opened again and again', 'HTTP/1.1 101', async (address) => (await address.socket()).close()),
  requests: {
    title: '200 connections ask for rooms over HTTP',
    mark: 'HTTP/1.1 200',
    async prepare(address, rooms) {
      let count = 0;
      return () => several(CONNECTIONS, () => address.keepAsking(() => `/api/rooms/${rooms[count++ % rooms.length]}`));
    },
  },
};

function sending(title, mark, message) {
  const prepare = async (address, rooms) => {
    const sockets = await several(SOCKETS, () => address.socket());
    let count = 0;
    return () => pace(sockets, (socket) => socket.send(message(count++, rooms)));
  };
  return { title, mark, prepare };
}

function repeating(title, mark, step) {
  const loop = async (address) => {
    for (;;) await step(address);
  };
  return { title, mark, prepare: async (address) => () => several(CONNECTIONS, () => loop(address)) };
}

async function seatPair(address) {
  const [host, guest] = await several(2, () => address.socket());
  await guest.enter({ type: 'join', room: await host.enter({ type: 'create' }) });
  return [host, guest];
}

/** Acts for each item in every round, spread evenly over the round. */
async function pace(items, act, everyMs = EVERY_MS) {
  const began = performance.now();
  for (let count = 0; ; count++) {
    const early = began + (count * everyMs) / items.length - performance.now();
    if (early > 0 || count % 64 === 0) await sleep(Math.max(early, 0));
    act(items[count % items.length], Math.floor(count / items.length));
  }
}

function several(count, make) {
  return Promise.all(Array.from({ length: count }, make));
}
