// Times a bystander's moves beside each flood, and fails if their median is more than double that with
// none. Each flood has an address of its own, so it begins with every allowance whole.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { FLOODS } from './floods.mjs';
import { openRooms, sitDown } from './visitors.mjs';

const MOVE_MS = 50;
const ROOMS_FOR_WALLS = 9600;
/** For all that is not measured, such as opening rooms and sockets. */
const SPARE_S = 75;

const [url, pid, seconds, ...chosen] = process.argv.slice(2);
const unknown = chosen.find((name) => !(name in FLOODS));
if (unknown) throw new Error(`${unknown} is none of ${Object.keys(FLOODS).join(', ')}`);
const names = chosen.length ? chosen : Object.keys(FLOODS);
sleep(((names.length + 2) * seconds + SPARE_S) * 1000).then(() => {
  throw new Error('the benchmark has run out of time');
});
const rooms = await openRooms(url, ROOMS_FOR_WALLS);
const move = await sitDown(url, '198.51.100.1');
// The store first takes in the new rooms.
await sleep(3000);

const before = await measure();
const floods = [];
for (const name of names) floods.push(await measureBeside(name, `192.0.2.${floods.length + 1}`));
const after = await measure();

// The quieter of the two runs with no flood is the yardstick.
const base = Math.min(before.p50, after.p50);
console.log('| Flood | Move p50 ms | p99 ms | Server CPU, % of a core | Served a second | Refused a second |\n|---|---|---|---|---|---|');
for (const { title = 'None', p50, p99, cpu, served, refused } of [before, ...floods, after]) {
  const counts = [served, refused].map((count) => (count === undefined ? '' : Math.round(count).toLocaleString('en')));
  console.log(`| ${[title, `${p50.toFixed(2)} (${(p50 / base).toFixed(1)}×)`, p99.toFixed(1), Math.round(cpu), ...counts].join(' | ')} |`);
}
const isMet = floods.every(({ p50 }) => p50 <= 2 * base);
console.log(isMet ? '\nNo median is more than doubled.' : '\nA median is more than doubled.');
process.exit(isMet ? 0 : 1);

async function measureBeside(name, address) {
  const flooder = fork(new URL('flooder.mjs', import.meta.url));
  flooder.on('exit', (code) => code && process.exit(code));
  flooder.send({ name, url, address, rooms });
  await once(flooder, 'message');
  const figures = await measure();
  flooder.send('stop');
  const [[rates]] = await Promise.all([once(flooder, 'message'), once(flooder, 'exit')]);
  // A message that is being held keeps its socket for up to a second more.
  await sleep(1500);
  return { title: FLOODS[name].title, ...figures, ...rates };
}

async function measure() {
  const [began, cpuBefore, times] = [performance.now(), cpuMs(), []];
  while (performance.now() - began < seconds * 1000) {
    // An even pace could keep step with the flood's.
    await sleep(MOVE_MS * (0.8 + 0.4 * ((times.length * 0.618) % 1)));
    times.push(await move());
  }
  times.sort((a, b) => a - b);
  const cpu = (100 * (cpuMs() - cpuBefore)) / (performance.now() - began);
  return { p50: times[times.length >> 1], p99: times[Math.floor(times.length * 0.99)], cpu };
}

/** Fields 14 and 15 are the process's time, in hundredths of a second. */
function cpuMs() {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}
