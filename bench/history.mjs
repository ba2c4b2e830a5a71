// The part of bench/history that asks for a player's routes and prints a row of the table.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Asks for each route in turn for five seconds, and gives each one's median time.
 * @param {string} url @param {string} key @param {string} games
 */
async function ask(url, key, games) {
  const paths = ['', '/games', `/games?before=${Number(games) / 2}.22222222.1`];
  /** @type {number[][]} */
  const times = paths.map(() => []);
  for (const end = performance.now() + 5000; performance.now() < end; await sleep(10)) {
    for (const [index, path] of paths.entries()) {
      const began = performance.now();
      const response = await fetch(`${url}/api/me${path}`, { headers: { authorization: `Bearer ${key}` } });
      const answer = await response.json();
      times[index].push(performance.now() - began);
      assert.equal((answer.games ?? answer.opponents).length, 50);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[all.length >> 1].toFixed(2)).join(' | ');
}

/** @param {string} games @param {string} routes @param {string[]} loads */
function row(games, routes, ...loads) {
  const latencies = loads.map((file) => {
    const { latency_ms: latency, errors } = JSON.parse(readFileSync(file, 'utf8'));
    assert.equal(errors, 0);
    return `${latency.p50.toFixed(2)}, ${latency.p99.toFixed(1)}`;
  });
  const cells = [Number(games).toLocaleString('en'), readFileSync(routes, 'utf8').trim(), ...latencies];
  return `| ${cells.join(' | ')} |`;
}

const [task, first, second, ...rest] = process.argv.slice(2);
console.log(task === 'ask' ? await ask(first, second, rest[0]) : row(first, second, ...rest));
