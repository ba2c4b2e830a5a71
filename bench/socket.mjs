import { on, once } from 'node:events';
import { createRequire } from 'node:module';

const WebSocket = createRequire(new URL('../tests/', import.meta.url))('ws');

/** Gives a function that sends a message and waits for its answer. @param {string} url */
export async function connect(url) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`);
  const messages = on(socket, 'message');
  await once(socket, 'open');
  return async (/** @type {object} */ request, /** @type {string} */ type, holds = () => true) => {
    socket.send(JSON.stringify(request));
    for (;;) {
      const message = JSON.parse((await messages.next()).value[0]);
      if (message.type === 'error') throw new Error(message.message);
      if (message.type === type && holds(message)) return message;
    }
  };
}
