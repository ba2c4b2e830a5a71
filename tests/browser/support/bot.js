import assert from 'node:assert/strict';
import { once } from 'node:events';
import WebSocket from 'ws';
import { eventually } from './browser.js';

/** Someone on a plain socket, for tests in which the other side needs no page. `hello` is what it says first. */
export async function connectBot(t, server, { hello, ...entry }) {
  const socket = new WebSocket(`ws://127.0.0.1:${server.port}/ws`);
  let [pings, pongs] = [0, 0];
  const bot = {
    state: null,
    /** The texts of the chat lines that it has heard. */
    lines: [],
    onState: () => {},
    send: (type, fields) => socket.send(JSON.stringify({ type, ...fields })),
    close: () => socket.terminate(),
    /** Waits for a state that passes `test`. */
    until: (test) =>
      eventually(() => {
        if (!bot.state || !test(bot.state)) throw new Error(`not ${test}: ${JSON.stringify(bot.state)}`);
      }),
    /** Waits for all that it has been sent so far. A page may have heard of a change before it has. */
    async catchUp() {
      const answered = ++pings;
      bot.send('ping');
      await eventually(() => assert.ok(pongs >= answered && bot.state, 'the bot has not caught up'));
    },
    /** Plays its seat's part of `moves`, each the moment that its turn comes. */
    follow(moves) {
      bot.onState = ({ turn, moves: { length: ply } }) => {
        if (turn !== bot.seat || !moves[ply]) return;
        const pop = 'abcdefghi'.indexOf(moves[ply]) + 1;
        bot.send('move', pop ? { column: pop, pop: true, ply } : { column: Number(moves[ply]), ply });
      };
      if (bot.state) bot.onState(bot.state);
    },
  };
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    if (message.type === 'joined') Object.assign(bot, { room: message.room, seat: message.seat, token: message.token });
    if (message.type === 'entered') bot.entrantToken = message.token;
    if (message.type === 'pong') pongs++;
    if (message.type === 'event') bot.event = message;
    if (message.type === 'chat') bot.lines.push(message.text);
    if (message.type === 'state') bot.onState((bot.state = message));
  });
  await once(socket, 'open');
  t.after(bot.close);
  if (hello) bot.send('hello', hello);
  bot.send(entry.type, entry);
  await eventually(() => assert.ok(bot.state ?? bot.event, `no answer to ${entry.type}`));
  return bot;
}

/** Two bots in a room of their own, who play `moves`. */
export async function botGame(t, server, moves, options = {}) {
  const first = await connectBot(t, server, { type: 'create', name: 'Ada', ...options });
  const second = await connectBot(t, server, { type: 'join', room: first.room, name: 'Bo' });
  async function playTo(moves) {
    first.follow(moves);
    second.follow(moves);
    await first.until((state) => state.moves === moves);
  }
  await playTo(moves);
  return { room: first.room, first, second, playTo };
}
