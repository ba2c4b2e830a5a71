// Those who are not part of a flood: the bystanders, and whoever opens the rooms for the walls.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { TIE } from '../audience/games.mjs';

const WebSocket = createRequire(new URL('../../tests/', import.meta.url))('ws');
const OPENERS = 32;

/** They come from loopback, which is free of the limits. */
export async function openRooms(url, count) {
  const open = async () => {
    const [opener, rooms] = [await connect(url, {}), []];
    while (rooms.length < count / OPENERS) {
      opener.send({ type: 'create' });
      await opener.until((state) => state.room !== rooms.at(-1));
      rooms.push(opener.state.room);
    }
    opener.socket.close();
    return rooms;
  };
  return (await Promise.all(Array.from({ length: OPENERS }, open))).flat();
}

/** Seats two players. Gives a function that makes a move, and gives the milliseconds until the opponent had it. */
export async function sitDown(url, address) {
  const players = await Promise.all([1, 2].map(() => connect(url, { 'x-forwarded-for': address })));
  const [host, guest] = players;
  const both = (test) => Promise.all(players.map((player) => player.until(test)));
  host.send({ type: 'create' });
  await host.until(() => true);
  guest.send({ type: 'join', room: host.state.room });
  await both((state) => state.status === 'playing');

  return async () => {
    if (host.state.status === 'over') {
      for (const player of players) player.send({ type: 'restart' });
      await both((state) => state.status === 'playing');
    }
    const { turn, moves } = host.state;
    const [mover, opponent] = host.seat === turn ? players : [guest, host];
    const isShown = (state) => state.moves.length > moves.length;
    const began = performance.now();
    mover.send({ type: 'move', column: Number(TIE[moves.length]) });
    await opponent.until(isShown);
    const took = performance.now() - began;
    await mover.until(isShown);
    return took;
  };
}

/** Any refusal ends the benchmark. */
async function connect(url, headers) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, { headers });
  let wake = () => {};
  const visitor = {
    socket,
    send: (message) => socket.send(JSON.stringify(message)),
    async until(test) {
      while (!visitor.state || !test(visitor.state)) await new Promise((resolve) => (wake = resolve));
    },
  };
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    if (message.type === 'error') throw new Error(message.message);
    if (message.type === 'joined') visitor.seat = message.seat;
    if (message.type === 'state') visitor.state = message;
    wake();
  });
  await once(socket, 'open');
  return visitor;
}
