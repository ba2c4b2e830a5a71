// The audience, in a process of its own: walls, or a flood of requests. It shares the machine with
// the players, so it reads bare TCP, only counts what comes, and runs at the lowest priority.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setPriority } from 'node:os';
import { UPGRADE, frame } from './wire.mjs';

const FLOODING_CONNECTIONS = 50;

const { url, walls, rooms, paths } = JSON.parse(process.argv[2]);
const { hostname, port, host } = new URL(url);
const buffer = Buffer.alloc(256 << 10);
let received = 0;
let asked = 0;

setPriority(19);
for (let index = 0; index < (walls ?? FLOODING_CONNECTIONS); index++) await (walls ? openWall() : flood());
const [began, before] = [performance.now(), received];
process.send('ready');
await once(process, 'message');
if (received === before) throw new Error('the audience was sent nothing');
process.send({ perSecond: ((received - before) * 1000) / (performance.now() - began) }, () => process.exit());

/** Like the page at /tv, it follows the lobby too. */
async function openWall() {
  const socket = open('"wall_state"', () => {});
  socket.write(`GET /ws HTTP/1.1\r\nhost: ${host}\r\n${UPGRADE}\r\n\r\n`);
  await once(socket, 'heard');
  const send = (message) => socket.write(frame(JSON.stringify(message)));
  send({ type: 'lobby' });
  send({ type: 'wall', rooms });
  setInterval(send, 30_000, { type: 'ping' });
}

/** Asks again as soon as a picture has ended. */
function flood() {
  const ask = () => socket.write(`GET ${paths[asked++ % paths.length]} HTTP/1.1\r\nhost: ${host}\r\n\r\n`);
  const socket = open(Buffer.from('IEND\xae\x42\x60\x82', 'latin1'), ask);
  // A request that has waited too long for its turn to be drawn is refused.
  socket.on('heard', (bytes) => bytes.toString('latin1', 0, 12) === 'HTTP/1.1 429' && ask());
  ask();
}

/** A connection that counts each `mark` that it is sent, and calls `found` for it. */
function open(mark, found) {
  const callback = (length) => {
    const bytes = buffer.subarray(0, length);
    for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
      received++;
      found();
    }
    socket.emit('heard', bytes);
  };
  const socket = connect({ host: hostname, port, noDelay: true, onread: { buffer, callback } });
  return socket.on('close', () => {
    throw new Error('the server closed a connection');
  });
}
