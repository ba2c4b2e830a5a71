// Acting on an event's pages, and checking them.
import assert from 'node:assert/strict';
import { expectAccessible, expectTouchable } from './access.js';
import { PHONE, eventually } from './browser.js';
import { layoutFaults } from './layout.js';
import { button, expectAbsent } from './page.js';

export const PROJECTOR = { viewport: { width: 1280, height: 720 } };

/** The layout has no fault, and on a projector no name is cut. With SCREENSHOTS=FOLDER it also saves a picture. */
export async function look(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
  assert.deepEqual(await page.evaluate(layoutFaults), [], name);
  const cut = await page.locator('.slide :is(.name, .line)').evaluateAll((all) => all.filter((text) => text.scrollWidth > text.clientWidth || text.scrollHeight > 1.25 * text.clientHeight).map((text) => text.textContent));
  assert.deepEqual(cut, [], name);
  if (page.viewportSize().width <= PHONE.viewport.width) await expectTouchable(page);
}

/** The same, and axe finds nothing. */
export async function check(page, name) {
  await look(page, name);
  await expectAccessible(page);
}

/** The two of these pages that have a new game, by seat. */
export function seated(pages) {
  return eventually(async () => {
    const notes = await Promise.all(pages.map((page) => page.locator('.game:not(:has(h1)) .note', { hasText: 'You are' }).allTextContents()));
    const pair = [1, 2].map((seat) => pages[notes.findIndex(([note]) => note === `You are Player ${seat}`)]);
    if (!pair.every(Boolean)) assert.fail(`not seated:\n${(await Promise.all(pages.map((page) => page.locator('body').innerText()))).join('\n----\n')}`);
    return pair;
  });
}

export async function resign(page) {
  await button(page, 'Resign').press('Enter');
  await button(page, 'Yes, resign').press('Enter');
}

/** Says yes to the open dialog, and waits until the server has agreed. */
export async function agree(page, yes) {
  await button(page, yes).press('Enter');
  await expectAbsent(page.getByRole('dialog'));
}

export const cells = (page, selector) => page.locator(selector).evaluateAll((found) => found.map((row) => [...row.children].map((cell) => cell.textContent.trim())));

/** The names on the projector's present sheet, and the size in pixels of the smallest. */
export function namesOnSheet(projector) {
  return projector.locator('.sheet .name').evaluateAll((all) => ({ names: all.map((name) => name.textContent), least: Math.min(...all.map((name) => parseFloat(getComputedStyle(name).fontSize))) }));
}
