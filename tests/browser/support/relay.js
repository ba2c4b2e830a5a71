import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { HOST } from './server.js';

/** A TCP relay in front of a test's server, which counts bytes and can make its sockets slow or misbehave. */
export async function startRelay(t, server, { eachWayMs = 0 } = {}) {
  const links = new Set();
  let isHanging = false;
  const carry = (link, deliver) => (link.isSocket && eachWayMs ? setTimeout(deliver, eachWayMs) : deliver());
  const listener = createServer((near) => {
    const far = connect(server.port, '127.0.0.1');
    const link = { near, far, isSocket: false, up: !isHanging, down: true };
    links.add(link);
    near.on('data', (data) => {
      link.isSocket ||= data.toString('latin1').startsWith('GET /ws ');
      if (link.up) carry(link, () => far.write(data));
    });
    far.on('data', (data) => {
      relay.bytesToBrowser += data.length;
      if (link.down) carry(link, () => near.write(data));
    });
    near.on('error', () => {}).on('close', () => link.up && carry(link, () => far.end()));
    far.on('error', () => {}).on('close', () => link.down && carry(link, () => near.end()));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address();
  const webSockets = () => [...links].filter((link) => link.isSocket);

  const relay = {
    url: `http://${HOST}:${port}`,
    loopbackUrl: `http://127.0.0.1:${port}`,
    bytesToBrowser: 0,
    socketsOpened: () => webSockets().length,
    /** The WebSockets open now lose all traffic from here on, and neither end is told. */
    swallow: () => webSockets().forEach((link) => Object.assign(link, { up: false, down: false })),
    /** The same for the server's answers alone. */
    swallowAnswers: () => webSockets().forEach((link) => (link.down = false)),
    /** Every connection, open or new, is accepted and never answered. */
    hang() {
      isHanging = true;
      for (const link of links) Object.assign(link, { up: false, down: false });
    },
    /** New connections work again. The WebSockets that have hung stay dead, and the server is not told. */
    mend() {
      isHanging = false;
      for (const link of links) if (!link.up && !link.isSocket) link.near.destroy();
    },
    close() {
      listener.close();
      for (const { near, far } of links) [near, far].forEach((socket) => socket.destroy());
    },
  };
  t.after(relay.close);
  return relay;
}
