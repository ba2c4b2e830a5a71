// Every scene, in every window and look. With SCREENSHOTS=FOLDER it also saves a picture of each.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { visit } from './support/browser.js';
import { layoutFaults } from './support/layout.js';
import { button, expectBoard } from './support/page.js';
import { PICTURED_MOVES, boardPoints, expectPainted } from './support/picture.js';
import { picture } from './support/rough.js';
import { SCENES } from './support/scenes.js';
import { startServer } from './support/server.js';

/** DejaVu Sans has the proportions of Verdana, the widest font in common use. Its condensed form is about as wide as Arial. */
const WIDE_FONT = { fontFamily: '"DejaVu Sans"', letterSpacing: '0.02em' };
const LOOKS = {
  plain: {
    style: { fontFamily: '"DejaVu Sans Condensed"' },
    windows: [[320, 320], [390, 664], [667, 375], [1280, 720], [2560, 1440]],
  },
  'wide and forced': {
    style: WIDE_FONT,
    media: { forcedColors: 'active' },
    windows: [[320, 568], [480, 360], [500, 700], [568, 320], [700, 520]],
  },
  'large and dark': {
    style: { ...WIDE_FONT, fontSize: '200%' },
    media: { forcedColors: 'none', colorScheme: 'dark' },
    windows: [[320, 320], [390, 664], [540, 320], [700, 520], [768, 1024], [1280, 720]],
  },
};

/** Sets the look, waits for the page to fit itself to it and to the window, and lists its faults. */
async function faultsIn(style) {
  Object.assign(document.documentElement.style, style);
  // A change of size is seen at the end of one frame, and fitted in the next, after our own callback.
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  scrollTo(0, 0);
  return window.layoutFaults();
}

for (const [name, stage] of Object.entries(SCENES)) {
  test(`${name} fits every window`, async (t) => {
    const server = await startServer(t);
    const page = await visit(t, null, { serviceWorkers: 'block' });
    await stage({ t, server, page });
    await page.evaluate(`void (window.layoutFaults = ${layoutFaults})`);
    const faults = [];
    for (const [look, { style, media, windows }] of Object.entries(LOOKS)) {
      await page.emulateMedia(media);
      for (const [width, height] of windows) {
        await page.setViewportSize({ width, height });
        const where = `${look} ${width}x${height}`;
        faults.push(...(await page.evaluate(faultsIn, style)).map((fault) => `${where}: ${fault}`));
        await picture(page, `${name}, ${where}`);
      }
    }
    assert.equal(faults.join('\n'), '');
  });
}

test('the sweep notices each kind of fault', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  for (const [selector, style, fault] of [
    ['.status', { position: 'fixed', inset: '50% 0 auto' }, /overlaps/],
    ['.status', { width: '20px', overflow: 'hidden', whiteSpace: 'nowrap' }, /cut off/],
    ['.toolbar button', { width: '44px', whiteSpace: 'nowrap', fontSize: '40px' }, /leaves/],
    ['.status', { width: '30px' }, /is broken across lines/],
    ['.status', { width: '3000px' }, /scrolls sideways/],
    ['.stage', { top: '700px' }, /board.*out of view/],
  ]) {
    await page.goto(`${server.url}/local`);
    await page.locator(selector).evaluate((element, style) => void Object.assign(element.style, style), style);
    assert.match((await page.evaluate(layoutFaults)).join('\n'), fault);
  }
});

test('with forced colours the board keeps its plate and holes, and the card of the side to move stands out', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/local?moves=${PICTURED_MOVES}`, { forcedColors: 'active', painted: true });
  await expectBoard(page, PICTURED_MOVES);
  expectPainted(await page.screenshot(), await page.evaluate(boardPoints));
  const edges = await page.locator('.seat').evaluateAll((cards) => cards.map((card) => getComputedStyle(card).borderStyle));
  assert.deepEqual(edges, ['dotted', 'solid']);
});

test('in the smallest windows the rules can be closed without scrolling, and a notice leaves the cards in view', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/local?moves=111111`, { viewport: { width: 568, height: 320 } });
  await button(page, 'How to play').click();
  const close = await button(page, 'Close').boundingBox();
  const dialog = await page.getByRole('dialog').boundingBox();
  assert.ok(close.y + close.height <= dialog.y + dialog.height);
  await picture(page, 'the rules on a phone on its side');
  await page.keyboard.press('Escape');
  await page.setViewportSize({ width: 320, height: 320 });
  await page.locator('[data-fit~=cramped]').waitFor();
  await page.keyboard.press('1');
  const [notice, cards] = [await page.locator('.passing').boundingBox(), await page.locator('.seats').boundingBox()];
  assert.ok(notice.y >= cards.y + cards.height);
  await picture(page, 'a notice in the smallest window');
});
