// The server of any release, on a store that is there already.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { HOST } from './server.js';

export const ROOT = resolve(import.meta.dirname, '../../..');
export const THIS_RELEASE = resolve(ROOT, process.env.CONNECT4_BIN ?? 'target/debug/connect4');

export function launch(t, binary, store, port) {
  const child = spawn(binary, ['--listen', `127.0.0.1:${port}`, '--store', store]);
  t.after(() => child.kill('SIGKILL'));
  return child;
}

export async function start(t, binary, store, wantedPort = 0) {
  const child = launch(t, binary, store, wantedPort);
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const line = await new Promise((resolve, reject) => {
    createInterface(child.stdout).once('line', resolve);
    child.once('close', () => reject(new Error(`the server did not start: ${log}`)));
  });
  const port = Number(line.split(':').at(-1));
  const stop = (signal = 'SIGTERM') => child.kill(signal) && once(child, 'exit');
  return { port, url: `http://${HOST}:${port}`, loopbackUrl: `http://127.0.0.1:${port}`, stop, log: () => log };
}

/** A folder that goes once the test's servers have. */
export function scratch(t, cleanUp = () => {}) {
  const folder = mkdtempSync(join(tmpdir(), 'connect4-upgrade-'));
  t.after(() => t.after(() => {
    cleanUp(folder);
    rmSync(folder, { recursive: true });
  }));
  return folder;
}
