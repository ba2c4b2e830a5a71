import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

/** The browser resolves this to loopback, but treats it as an insecure origin, like a LAN address. */
export const HOST = 'connect4.test';

const ROOT = resolve(import.meta.dirname, '../../..');
const BINARY = resolve(ROOT, process.env.CONNECT4_BIN ?? 'target/debug/connect4');

/** The settings that put a server on the simulated disk, whose synced copies are in `platter`. */
function simulateDisk(folder) {
  const [library, platter] = [join(folder, 'disk.so'), join(folder, 'platter')];
  execFileSync('cc', ['-shared', '-fPIC', '-o', library, join(ROOT, 'tests/src/disk.c')]);
  mkdirSync(platter);
  return { LD_PRELOAD: library, DISK_PLATTER: platter };
}

/**
 * A real server for one test. With `durable` it has a SQLite file, and `start` brings it back as it was.
 * With `onSimulatedDisk` too, its power can be cut.
 */
export async function startServer(t, { durable = false, onSimulatedDisk = false, args = [] } = {}) {
  if (!existsSync(BINARY)) throw new Error(`${BINARY} is missing: run cargo build, or set CONNECT4_BIN`);
  const folder = durable && mkdtempSync(join(tmpdir(), 'connect4-browser-'));
  const store = folder ? join(folder, 'store.db') : 'memory';
  const disk = onSimulatedDisk ? simulateDisk(folder) : {};
  let child;

  const server = {
    port: 0,
    store,
    async start() {
      const env = { ...process.env, ...disk };
      child = spawn(BINARY, ['--listen', `127.0.0.1:${server.port}`, '--store', store, ...args], { env });
      let log = '';
      child.stderr.on('data', (text) => (log += text));
      const line = await new Promise((resolve, reject) => {
        createInterface(child.stdout).once('line', resolve);
        child.once('close', () => reject(new Error(`the server did not start: ${log}`)));
      });
      server.port = Number(line.split(':').at(-1));
      server.url = `http://${HOST}:${server.port}`;
      server.loopbackUrl = `http://127.0.0.1:${server.port}`;
    },
    async stop(signal = 'SIGKILL') {
      if (child.kill(signal)) await once(child, 'exit');
    },
    /** Ends it, and leaves only what it had synced. */
    async cutPower() {
      await server.stop();
      for (const name of readdirSync(folder).filter((name) => name.startsWith('store.db'))) {
        const [file, synced] = [join(folder, name), join(disk.DISK_PLATTER, name)];
        if (existsSync(synced)) copyFileSync(synced, file);
        else rmSync(file);
      }
    },
  };
  t.after(async () => {
    await server.stop();
    if (folder) rmSync(folder, { recursive: true });
  });
  await server.start();
  return server;
}
