// The pages, when the server speaks TLS itself.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, expectBoard } from './support/page.js';
import { acceptInvite, host, play } from './support/rooms.js';
import { HOST, startServer } from './support/server.js';

const offlineNotice = (page) => page.getByText('No connection');

/** The flags for a self-signed RSA certificate, as OpenSSL makes it. */
function certificate(t) {
  const folder = mkdtempSync(join(tmpdir(), 'connect4-https-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const [chain, key] = [join(folder, 'chain.pem'), join(folder, 'key.pem')];
  const name = ['-subj', `/CN=${HOST}`, '-addext', `subjectAltName=DNS:${HOST}`];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...name, '-out', chain, '-keyout', key], { stdio: 'pipe' });
  return ['--tls-cert', chain, '--tls-key', key];
}

test('two people are led to HTTPS, and play there through a restart with secure cookies', async (t) => {
  const server = await startServer(t, { durable: true, args: certificate(t) });
  const site = `https://${HOST}:${server.port}`;
  const ada = await visit(t, server.url, { ignoreHTTPSErrors: true });
  assert.equal(ada.url(), `${site}/`);
  const sockets = new Set();
  ada.on('websocket', (socket) => sockets.add(socket.url()));
  const invite = await host(ada, 'Ada');
  assert.ok(invite.startsWith(`${site}/r/`), invite);

  const bo = await visit(t, invite, { ignoreHTTPSErrors: true });
  await acceptInvite(bo, 'Bo');
  await play([ada, bo], RED_WINS.slice(0, 4));
  await server.stop();
  await Promise.all([ada, bo].map((page) => offlineNotice(page).waitFor()));
  await server.start();
  await Promise.all([ada, bo].map((page) => offlineNotice(page).waitFor({ state: 'hidden' })));
  await play([ada, bo], RED_WINS, 4);
  await expectBoard(bo, RED_WINS);

  assert.deepEqual([...sockets], [`wss://${HOST}:${server.port}/ws`]);
  await eventually(async () => assert.deepEqual((await ada.context().cookies()).map(({ secure }) => secure), [true, true]));
});
