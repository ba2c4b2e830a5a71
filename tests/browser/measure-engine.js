// Times the perfect level and the analysis in Chromium: node tests/browser/measure-engine.js [GAMES]
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Engine, initSync } from '../../client/web/wasm/engine.js';
import { visit } from './support/browser.js';
import { startServer } from './support/server.js';

const GAMES = Number(process.argv[2] ?? 50);
const OPPONENTS = ['easy', 'medium', 'hard'];
const ENOUGH_WORK = 1e6;
assert.ok(Number.isInteger(GAMES) && GAMES > 0, 'GAMES must be a whole number above 0');

initSync({ module: readFileSync(new URL('../../client/web/wasm/engine_bg.wasm', import.meta.url)) });
const opponent = Engine.create();

test(`${GAMES} games against the perfect level, each then analysed`, async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null, { init: recordTimes });
  const [answers, graphs] = [[], []];
  for (let game = 0; game < GAMES; game++) {
    const seat = (game % 2) + 1;
    await page.evaluate((number) => void (window.name = number), game);
    await page.goto(`${server.url}/computer?level=perfect&seat=${seat}`);
    const moves = await play(page, OPPONENTS[game % OPPONENTS.length], game);
    // An opening move is timed from the start of the page's loading.
    const times = [0, ...(await page.evaluate(() => window.discTimes))];
    for (let ply = 2 - seat; ply < moves.length; ply += 2) answers.push(times[ply + 1] - times[ply]);

    await page.goto(`${server.url}/analysis?moves=${moves}`);
    graphs.push(await page.evaluate(() => window.graphTime));
  }
  t.diagnostic(`perfect's answer: ${summary(answers)}`);
  t.diagnostic(`a whole graph:    ${summary(graphs)}`);
});

async function play(page, level, seed) {
  for (;;) {
    const { moves, isOver } = await page.evaluate(() => window.myTurn());
    if (isOver) return moves;
    await page.keyboard.press(opponent.choose('7x6', false, moves, level, seed, ENOUGH_WORK));
  }
}

/** Runs in the page. All times are in milliseconds since it began to load. */
function recordTimes() {
  // The computer's seed, which decides between equally good moves.
  Math.random = () => (Number(window.name) + 1) / 2 ** 20;
  const changed = new EventTarget();
  const until = async (holds) => {
    while (!holds()) await new Promise((resolve) => changed.addEventListener('change', resolve, { once: true }));
  };
  window.discTimes = [];
  new MutationObserver(() => {
    const discs = document.querySelectorAll('.player').length;
    while (window.discTimes.length < discs) window.discTimes.push(performance.now());
    changed.dispatchEvent(new Event('change'));
  }).observe(document, { childList: true, subtree: true, attributeFilter: ['aria-busy'] });
  window.graphTime = until(() => document.querySelector('.graph[aria-busy=false]')).then(() => performance.now());
  window.myTurn = async () => {
    const status = () => document.querySelector('[role=status]')?.textContent;
    await until(() => /Your turn|won|tie/.test(status()));
    return { moves: history.state?.moves ?? '', isOver: status() !== 'Your turn' };
  };
}

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => `${sorted[Math.ceil(share * sorted.length) - 1].toFixed(0)} ms`;
  return `median ${at(0.5)}, p99 ${at(0.99)}, slowest ${at(1)}, of ${times.length}`;
}
