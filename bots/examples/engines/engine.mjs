// An engine. It plays as near the middle as it can.
import { createInterface } from 'node:readline';

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{ moves: string }} The columns played so far, such as "4453". */
  const { moves } = JSON.parse(line);
  const height = (/** @type {string} */ column) => [...moves].filter((it) => it === column).length;
  const free = [...'4352617'].filter((column) => height(column) < 6);
  console.log(free[0]);
}
