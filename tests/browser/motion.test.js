import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, visit } from './support/browser.js';
import { RED_WINS, button, column, expectAbsent, expectBoard, playAlone } from './support/page.js';
import { againstBot, playBot } from './support/rooms.js';
import { startServer } from './support/server.js';

/** For `init`: holds each scripted animation still, and counts the notes that are played. */
function instrument() {
  const { animate } = Element.prototype;
  window.motions = [];
  Element.prototype.animate = function (...given) {
    const motion = animate.apply(this, given);
    motion.pause();
    window.motions.push(motion);
    return motion;
  };
  window.notes = 0;
  OscillatorNode.prototype.start = () => window.notes++;
  OscillatorNode.prototype.stop = () => {};
}

/** The animations begun since the last call: where each element starts and ends, relative to the board. */
function takeMotions(page) {
  return page.evaluate(() => {
    const board = document.querySelector('.board').getBoundingClientRect();
    const place = (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top > board.bottom ? 'below' : (top + bottom) / 2 < board.top ? 'above' : 'on';
    };
    return window.motions.splice(0).filter((motion) => motion.effect.target.isConnected).map((motion) => {
      const { target } = motion.effect;
      motion.currentTime = 0;
      const from = place(target);
      motion.finish();
      return `${target.className}: ${from} to ${place(target)}`;
    });
  });
}

async function openLocal(t, reducedMotion, query = '') {
  const server = await startServer(t);
  return visit(t, `${server.url}/local${query}`, { reducedMotion, painted: true, init: instrument });
}

const centre = ({ x, y, width, height }) => [Math.round(x + width / 2), Math.round(y + height / 2)];

test('discs fall in, the winning line is celebrated, and on Restart copies fall out', async (t) => {
  const page = await openLocal(t, 'no-preference');
  await playAlone(page, '4');
  await expectBoard(page, '4');
  assert.deepEqual(await takeMotions(page), ['player player-1: above to on']);
  assert.deepEqual(centre(await page.locator('.last').boundingBox()), centre(await page.locator('.player').boundingBox()));

  await playAlone(page, RED_WINS.slice(1, -1));
  await takeMotions(page);
  await playAlone(page, '7');
  await expectBoard(page, RED_WINS);
  assert.deepEqual(await takeMotions(page), ['player player-1: above to on', ...Array(4).fill('player player-1: on to on')]);
  assert.equal(await page.locator('.winning').count(), 4);

  await button(page, 'Restart').click();
  await expectBoard(page, '');
  assert.deepEqual(await takeMotions(page), [1, 2, 1, 2, 1, 2, 1].map((seat) => `disc seat-${seat} spilled: on to below`));
  await expectAbsent(page.locator('.spilled').first());
});

test('a popped disc falls out, and those above it drop', async (t) => {
  const page = await openLocal(t, 'no-preference', '?pop_out&moves=44');
  await expectBoard(page, '44');
  await takeMotions(page);
  const before = await page.locator('.player-2').boundingBox();
  await button(page, 'Pop column 4').click();
  await expectBoard(page, '44d');
  assert.deepEqual(centre(await page.locator('.player-2').boundingBox()), centre(before));
  assert.deepEqual(await takeMotions(page), ['disc seat-1 spilled: on to below', 'player player-2: on to on']);
  await expectAbsent(page.locator('.spilled'));
});

test('an online Reset spills the discs too', async (t) => {
  const { page, bot } = await againstBot(t, { reducedMotion: 'no-preference', init: instrument });
  await playBot(page, bot, '44');
  assert.deepEqual(await takeMotions(page), ['player player-1: above to on', 'player player-2: above to on']);
  bot.send('restart');
  await button(page, 'Accept').click();
  await expectBoard(page, '');
  assert.deepEqual(await takeMotions(page), [1, 2].map((seat) => `disc seat-${seat} spilled: on to below`));
});

test('reduced motion turns all of it off', async (t) => {
  const page = await openLocal(t, 'reduce');
  await playAlone(page, RED_WINS);
  await expectBoard(page, RED_WINS);
  assert.equal(await page.locator('h1').evaluate((heading) => getComputedStyle(heading).animationName), 'none');
  await button(page, 'Reset').click();
  await expectBoard(page, '');
  assert.equal(await page.evaluate(() => window.motions.length + document.querySelectorAll('.spilled').length), 0);
});

test("the mover's disc shows above the column under the pointer or the focus", async (t) => {
  const page = await openLocal(t, 'reduce');
  const previews = () =>
    page.locator('.drops .disc').evaluateAll((discs) =>
      discs.filter((disc) => disc.checkVisibility({ opacityProperty: true })).map((disc) => `${disc.parentElement.ariaLabel}: ${disc.className}`),
    );
  await column(page, 2).hover();
  assert.deepEqual(await previews(), ['Drop in column 2: disc seat-1']);
  await column(page, 6).click();
  await eventually(async () => assert.deepEqual(await previews(), ['Drop in column 6: disc seat-2']));
  await page.mouse.move(0, 0);
  await page.keyboard.press('ArrowLeft');
  assert.deepEqual(await previews(), ['Drop in column 4: disc seat-2']);
});

test('a move makes a sound until it is muted, which is remembered', async (t) => {
  const page = await openLocal(t, 'reduce');
  await playAlone(page, '4');
  await expectBoard(page, '4');
  assert.ok((await page.evaluate(() => window.notes)) > 0);
  await button(page, 'Mute sounds').click();
  await page.evaluate(() => (window.notes = 0));
  await playAlone(page, '4');
  assert.equal(await page.evaluate(() => window.notes), 0);
  await page.reload();
  assert.equal(await button(page, 'Mute sounds').getAttribute('aria-pressed'), 'true');
});
