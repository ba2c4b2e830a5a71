// One flood, in a process of its own that ends with its parent. It shares the machine with the server,
// so it reads bare TCP, only counts what comes, and runs at the lowest priority.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setPriority } from 'node:os';
import { UPGRADE, frame } from '../audience/wire.mjs';
import { FLOODS } from './floods.mjs';

const REFUSALS = ['"rate_limited"', '"server_full"'];

process.on('disconnect', () => process.exit());
const [{ name, url, address, rooms }] = await once(process, 'message');
const { hostname, port, host } = new URL(url);
const { mark, prepare } = FLOODS[name];
const buffer = Buffer.alloc(256 << 10);
let [served, refused] = [0, 0];

const start = await prepare({ socket, keepAsking }, rooms);
setPriority(19);
[served, refused] = [0, 0];
const began = performance.now();
process.send('ready');
start();
await once(process, 'message');
if (!served) throw new Error(`the flood of ${name} did nothing`);
const seconds = (performance.now() - began) / 1000;
process.send({ served: served / seconds, refused: refused / seconds }, () => process.exit());

async function socket() {
  const tcp = open();
  tcp.write(request('/ws', `${UPGRADE}\r\n`));
  await once(tcp, 'heard');
  const send = (message) => tcp.writable && !tcp.writableNeedDrain && tcp.write(frame(JSON.stringify(message)));
  // It gives the room's code. The bytes must be read at once, since every socket shares the buffer.
  const enter = (message) =>
    new Promise((resolve) => {
      tcp.on('heard', function look(bytes) {
        const room = /"joined","room":"(\w+)"/.exec(bytes.toString('latin1'))?.[1];
        if (room) resolve(tcp.off('heard', look) && room);
      });
      send(message);
    });
  return { send, enter, close: () => tcp.resetAndDestroy() };
}

/** Asks again as soon as an answer begins. */
function keepAsking(path) {
  const tcp = open();
  const ask = () => tcp.write(request(path(), ''));
  tcp.on('heard', (bytes) => bytes.includes('HTTP/1.1 ') && ask());
  tcp.on('close', () => keepAsking(path));
  ask();
}

function request(path, headers) {
  return `GET ${path} HTTP/1.1\r\nhost: ${host}\r\nx-forwarded-for: ${address}\r\n${headers}\r\n`;
}

function open() {
  const callback = (length) => {
    const bytes = buffer.subarray(0, length);
    served += occurrences(bytes, mark);
    for (const refusal of REFUSALS) refused += occurrences(bytes, refusal);
    tcp.emit('heard', bytes);
  };
  const tcp = connect({ host: hostname, port, noDelay: true, onread: { buffer, callback } });
  // The server may cut a flooder off.
  return tcp.on('error', () => {});
}

function occurrences(bytes, text) {
  let count = 0;
  for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1)) count++;
  return count;
}
