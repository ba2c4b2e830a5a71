// An engine. It plays as near the middle as it can.
import { createInterface } from 'node:readline';

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{ moves: string, rules?: { columns: number, rows: number } }} */
  const { moves, rules: { columns, rows } = { columns: 7, rows: 6 } } = JSON.parse(line);
  // The moves are such as "4453". In PopOut, "d" is a pop from column 4.
  const count = (/** @type {string} */ symbol) => moves.split(symbol).length - 1;
  const free = Array.from({ length: columns }, (_, index) => index + 1)
    .filter((column) => count(`${column}`) - count('abcdefghi'[column - 1]) < rows)
    .sort((a, b) => Math.abs(2 * a - 1 - columns) - Math.abs(2 * b - 1 - columns));
  // Only PopOut goes on when the board is full.
  console.log(`${free[0] ?? 'draw'}`);
}
