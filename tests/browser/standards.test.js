import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import { connectBot } from './support/bot.js';
import { startServer } from './support/server.js';

test('Ajv takes the schema with its defaults, and has no warning', async (t) => {
  const server = await startServer(t);
  const schema = await (await fetch(`${server.loopbackUrl}/api/schema`)).json();
  const logger = { log: assert.fail, warn: assert.fail, error: assert.fail };
  const matches = new Ajv({ logger }).compile(schema);
  const { state } = await connectBot(t, server, { type: 'create', clock: { initial_s: 60, increment_s: 1 } });
  assert.ok(matches(state), JSON.stringify(matches.errors));
  assert.ok(matches({ type: 'move', column: 4 }));
  for (const game of [-1, 1.5, 2 ** 32]) assert.ok(!matches({ ...state, game }), `game ${game}`);
});

test('promtool takes the metrics, and OpenMetrics has the same samples', async (t) => {
  const server = await startServer(t);
  await fetch(`${server.loopbackUrl}/ws`);
  const read = async (accept) => (await fetch(`${server.loopbackUrl}/metrics`, { headers: { accept } })).text();
  const [plain, open] = [await read('*/*'), await read('application/openmetrics-text;version=1.0.0,text/plain;q=0.5')];
  const check = spawnSync('promtool', ['check', 'metrics'], { input: plain, encoding: 'utf8' });
  assert.ifError(check.error);
  assert.deepEqual([check.status, check.stdout + check.stderr], [0, '']);

  assert.match(plain, /^# TYPE connect4_refusals_total counter\nconnect4_refusals_total\{/m);
  assert.match(open, /^# TYPE connect4_refusals counter\n[^]*# EOF\n$/m);
  const samples = (page) => page.match(/^connect4_\S+/gm);
  assert.deepEqual(samples(plain), samples(open));
});
