// Acting on a page with a board, and checking it, by what docs/reference/pages.md promises.
import assert from 'node:assert/strict';
import { eventually } from './browser.js';

export const RED_WINS = '4455667';
export const TIE = '121212212121343434434343565656656565777777';

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const link = (page, name) => page.getByRole('link', { name, exact: true });
export const column = (page, number) => page.locator('.column').nth(number - 1);

/** The exact `.board` subtree after these moves, worked out apart from the client's code. */
export function boardMarkup(moves, size = '7x6') {
  const [across, down] = size.split('x').map(Number);
  const columns = [...'123456789'.slice(0, across)].map((digit, index) => {
    const pops = [...moves].filter((move) => move === 'abcdefghi'[index]).length;
    const seats = [...moves].flatMap((move, ply) => (move === digit ? [(ply % 2) + 1] : [])).slice(pops);
    const discs = Array.from({ length: down }, (_, row) => (seats[row] ? `<div class="player player-${seats[row]}"></div>` : '')).reverse();
    return `<div class="column">${discs.map((disc) => `<div class="tile">${disc}</div>`).join('')}</div>`;
  });
  return `<div class="board">${columns.join('')}</div>`;
}

/** Waits for the exact board, and checks what must hold around it at all times. */
export async function expectBoard(page, moves, size) {
  const expected = boardMarkup(moves, size);
  const around = await eventually(async () => {
    const { markup, ...rest } = await page.evaluate(() => ({
      markup: [...document.querySelectorAll('.board')].map((board) => board.outerHTML).join(),
      strays: document.querySelectorAll(':is(.column, .tile, .player, .player-1, .player-2):not(.board *)').length,
      statuses: document.querySelectorAll('[role=status], output').length,
    }));
    assert.equal(markup, expected);
    return rest;
  });
  assert.deepEqual(around, { strays: 0, statuses: 1 });
}

export function expectStatus(page, pattern) {
  return eventually(async () => assert.match(await page.getByRole('status').textContent(), pattern));
}

export function expectHeadings(page, headings) {
  return eventually(async () => assert.deepEqual(await page.locator('h1').allTextContents(), headings));
}

export function expectText(page, text) {
  return page.locator('main, .notices').getByText(text).first().waitFor();
}

export function expectAbsent(locator) {
  return locator.waitFor({ state: 'detached' });
}

/** Clicks a column with the mouse, without Playwright's wait for frames before each click, or its costly handle to the element. */
export async function clickColumn(page, number) {
  const box = await eventually(() => page.evaluate((index) => document.querySelectorAll('.column')[index].getBoundingClientRect().toJSON(), number - 1));
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
}

/** Clicks out `moves` on one page. */
export async function playAlone(page, moves) {
  for (const move of moves) await clickColumn(page, move);
}
