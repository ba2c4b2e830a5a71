import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, visit } from './support/browser.js';
import { expectStatus } from './support/page.js';
import { startServer } from './support/server.js';

const square = (page, name) => page.locator(`button[data-square=${name}]`);
const names = (page, selector) => page.locator(selector).evaluateAll((found) => found.map((one) => one.dataset.square));

function expectMarks(page, expected) {
  const listed = async (selector) => (await names(page, selector)).sort().join(' ');
  return eventually(async () => {
    const marks = { knight: await listed('button:has(.knight)'), target: await listed('.target'), path: await listed('.path') };
    assert.deepEqual(marks, expected);
  });
}

async function openKnight(t, options) {
  const server = await startServer(t);
  return { server, page: await visit(t, `${server.url}/knight`, options) };
}

test('choosing a square marks its moves, pointing shows a path, and choosing a destination walks there', async (t) => {
  const { page } = await openKnight(t, { reducedMotion: 'no-preference' });
  assert.deepEqual(await names(page, '[data-square]'), [...'87654321'].flatMap((rank) => [...'ABCDEFGH'].map((file) => file + rank)));
  await square(page, 'A1').click();
  await expectMarks(page, { knight: 'A1', target: 'B3 C2', path: 'A2 A3 B1 B3 C1 C2' });
  await square(page, 'B3').hover();
  await expectMarks(page, { knight: 'A1', target: 'B3 C2', path: 'A2 A3 B3' });
  await square(page, 'H8').hover();
  await expectMarks(page, { knight: 'A1', target: 'B3 C2', path: 'A2 A3 B1 B3 C1 C2' });

  const walk = await square(page, 'C2').evaluate((destination) => {
    destination.click();
    return destination.firstChild.getAnimations()[0].effect.getKeyframes().map((frame) => frame.translate);
  });
  assert.deepEqual(walk, ['-200% 100%', '-100% 100%', '0% 100%', '0% 0%']);
  await expectMarks(page, { knight: 'C2', target: 'A1 A3 B4 D4 E1 E3', path: 'C3 C4 D2 D4 E2 E3' });
});

test('a square can be typed or reached with the arrows, and a bad name is explained', async (t) => {
  const { page } = await openKnight(t);
  await page.getByLabel('Square').fill('g1');
  await expectMarks(page, { knight: 'G1', target: 'E2 F3 H3', path: 'E1 E2 F1 G2 G3 H3' });
  await expectStatus(page, /From G1 the knight can go to E2, F3 and H3/);
  await page.getByLabel('Square').fill('z9');
  await expectStatus(page, /A square is a letter from A to H/);

  for (const key of ['Shift+Tab', 'ArrowUp', 'ArrowUp', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await expectMarks(page, { knight: 'G1', target: 'E2 F3 H3', path: 'G2 G3 H3' });
  await page.keyboard.press('Enter');
  await expectStatus(page, /From H3/);
  assert.equal(await page.getByLabel('Square').inputValue(), 'H3');
});

test('when the API cannot be reached the page says so, marks nothing, and recovers', async (t) => {
  const { server, page } = await openKnight(t);
  await square(page, 'A1').click();
  await expectStatus(page, /From A1/);
  await server.stop();
  await square(page, 'H8').click();
  await expectStatus(page, /The server cannot be reached/);
  await expectMarks(page, { knight: 'H8', target: '', path: '' });
  await server.start();
  await square(page, 'H8').click();
  await expectMarks(page, { knight: 'H8', target: 'F7 G6', path: 'F7 F8 G6 G8 H6 H7' });
});

test('typing begins a new square, and a late answer does not replace an error', async (t) => {
  const { page } = await openKnight(t);
  const field = page.getByLabel('Square');
  await field.pressSequentially('a1h8');
  await expectStatus(page, /From H8/);
  const held = new Promise((resolve) => page.route('**/api/knight/D4', resolve));
  await field.fill('d4');
  await field.fill('z9');
  const answered = page.waitForEvent('requestfinished');
  await (await held).continue();
  await answered;
  await page.evaluate(() => fetch('/healthz'));
  await expectStatus(page, /A square is a letter/);
});
