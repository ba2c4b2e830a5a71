import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PHONE, visit } from './support/browser.js';
import { TIE, button, clickColumn, expectAbsent, expectBoard, expectText, playAlone } from './support/page.js';
import { startServer } from './support/server.js';

/** Adds a button whose click puts another in its place, on a page whose time passes only when told to. */
async function openTrap(t, options) {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/local`, options);
  await page.evaluate(() => {
    Object.assign(window, { now: 0, pressed: [] });
    performance.now = () => window.now;
    window.place = (text) => {
      const control = Object.assign(document.createElement('button'), { id: 'trap', textContent: text });
      Object.assign(control.style, { position: 'fixed', zIndex: 99, top: 0, left: 0, width: '200px', height: '80px' });
      control.onclick = () => window.pressed.push(text) && window.place(`After ${text}`);
      document.querySelector('#trap')?.remove();
      document.body.append(control);
    };
    window.place('Accept');
  });
  return { page, pass: (ms) => page.evaluate((ms) => (window.now += ms), ms), pressed: () => page.evaluate(() => window.pressed) };
}

for (const [device, options, press] of [
  ['mouse', {}, (page, x) => page.mouse.click(x, 40)],
  ['finger', PHONE, (page, x) => page.touchscreen.tap(x, 40)],
]) {
  test(`a new control ignores a repeated click of a ${device}, but not a later or an aimed one`, async (t) => {
    const { page, pass, pressed } = await openTrap(t, options);
    await press(page, 30);
    await pass(350);
    await press(page, 32);
    assert.deepEqual(await pressed(), ['Accept']);
    await pass(1000);
    await press(page, 32);
    await press(page, 170);
    await page.locator('#trap').press('Enter');
    assert.deepEqual(await pressed(), ['Accept', 'After Accept', 'After After Accept', 'After After After Accept']);
  });
}

test('a control that appears under a resting pointer ignores the click that was on its way', async (t) => {
  const { page, pass, pressed } = await openTrap(t);
  await page.mouse.move(30, 40);
  await pass(5000);
  await page.evaluate(() => window.place('Resign'));
  for (const [ms, expected] of [[100, []], [500, ['Resign']]]) {
    await pass(ms);
    await page.mouse.down();
    await page.mouse.up();
    assert.deepEqual(await pressed(), expected);
  }
});

test('on one device, a game that Reset cleared comes back, even after a move and a reload', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/local`);
  await playAlone(page, '445');
  await expectBoard(page, '445');
  await button(page, 'Reset').click();
  await button(page, 'Start').click();
  await playAlone(page, '1');
  await expectBoard(page, '1');
  await page.reload();
  for (const moves of ['445', '1']) {
    await button(page, 'Bring back the last game').click();
    await expectBoard(page, moves);
  }
});

test('against the computer, neither Reset nor a change of seat loses the game', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/computer?level=easy`, { init: () => history.state ?? history.replaceState({ moves: '4455' }, '') });
  await button(page, 'Reset').click();
  await expectBoard(page, '');
  await button(page, 'Undo').click();
  await expectBoard(page, '4455');

  await page.getByLabel('You go').press('ArrowDown');
  await page.waitForFunction(() => document.querySelectorAll('.player').length === 1);
  await page.getByLabel('You go').press('ArrowUp');
  await page.getByLabel('You go').press('ArrowDown');
  await page.reload();
  await button(page, 'Bring back the last game').click();
  await expectBoard(page, '4455');
  assert.equal(await page.getByLabel('You go').inputValue(), '1');
  await expectAbsent(button(page, 'Bring back the last game'));
});

test('a full column says so to those who see', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, `${server.url}/analysis?moves=${TIE.slice(0, 12)}`);
  await clickColumn(page, 1);
  await expectText(page, 'Column 1 is full.');
  await expectBoard(page, TIE.slice(0, 12));
});
