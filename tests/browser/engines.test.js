// The main paths in the other two engines. With SCREENSHOTS=FOLDER their pictures are saved.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { connectBot } from './support/bot.js';
import { eventually } from './support/browser.js';
import { ENGINES } from './support/engines.js';
import { layoutFaults } from './support/layout.js';
import { RED_WINS, boardMarkup } from './support/page.js';
import { PICTURED_MOVES, boardPoints, expectPainted } from './support/picture.js';
import { startServer } from './support/server.js';

/** Clicks, with the mouse, the element that has this text, or the one at this place among the matches. */
async function click(browser, selector, which) {
  const [x, y] = await eventually(() =>
    browser.evaluate((selector, which) => {
      const found = [...document.querySelectorAll(selector)].find((element, index) => (typeof which === 'number' ? index === which : element.textContent.includes(which)));
      found.scrollIntoView({ block: 'nearest' });
      const { x, y, width, height } = found.getBoundingClientRect();
      return [Math.round(x + width / 2), Math.round(y + height / 2)];
    }, selector, which),
  );
  const actions = [{ type: 'pointerMove', x, y }, { type: 'pointerDown', button: 0 }, { type: 'pointerUp', button: 0 }];
  await browser.perform([{ type: 'pointer', id: 'mouse', actions }]);
}

function press(browser, value) {
  return browser.perform([{ type: 'key', id: 'keys', actions: [{ type: 'keyDown', value }, { type: 'keyUp', value }] }]);
}

function expectText(browser, pattern) {
  return eventually(async () => assert.match(await browser.evaluate(() => document.querySelector('main').textContent), pattern));
}

function expectBoard(browser, moves) {
  return eventually(async () => assert.equal(await browser.evaluate(() => document.querySelector('.board').outerHTML), boardMarkup(moves)));
}

for (const [name, start] of Object.entries(ENGINES)) {
  test(name, { timeout: 300_000 }, async (t) => {
    const server = await startServer(t);
    const browser = await start(t);
    const open = (path) => browser.goto(server.loopbackUrl + path);
    async function picture(title) {
      const png = Buffer.from(await browser.screenshot(), 'base64');
      if (process.env.SCREENSHOTS) writeFileSync(`${process.env.SCREENSHOTS}/${name}, ${title}.png`, png);
      return png;
    }
    const expectFit = () => eventually(async () => assert.deepEqual(await browser.evaluate(layoutFaults), []));
    await browser.resize(1280, 800);

    await t.test('the board is drawn whole', async () => {
      await open(`/local?moves=${PICTURED_MOVES}`);
      await expectBoard(browser, PICTURED_MOVES);
      await eventually(async () => expectPainted(await picture('board'), await browser.evaluate(boardPoints)));
    });

    await t.test('an online game is played to a win', async () => {
      await open('/');
      await click(browser, 'button', 'Start');
      await expectText(browser, /Invite link/);
      const bot = await connectBot(t, server, { type: 'join', room: await browser.evaluate(() => location.pathname.split('/')[2]), name: 'Bo' });
      bot.follow(RED_WINS);
      await expectText(browser, /Your turn/);
      for (let ply = 0; ply < RED_WINS.length; ply += 2) {
        await click(browser, '.column', RED_WINS[ply] - 1);
        await expectBoard(browser, RED_WINS.slice(0, ply + 2));
      }
      bot.send('restart');
      await expectText(browser, /Player 1 Wins.*offers a rematch/s);
      await expectFit();
      await picture('online');
    });

    await t.test('the computer answers from its book', async () => {
      await open('/computer?level=perfect&seat=2');
      await expectBoard(browser, '4');
      await press(browser, '4');
      await expectBoard(browser, '444');
    });

    await t.test('the analysis names a mistake and judges a better move, in a narrow window', async () => {
      await browser.resize(500, 700);
      await open('/analysis?moves=4142434');
      await expectText(browser, /could force a win throughout.*missed a block/s);
      await click(browser, '.mistakes button', 'missed a block');
      await expectBoard(browser, '41424');
      await expectText(browser, /threatened four/);
      await expectFit();
      await picture('analysis');
      await click(browser, 'button', 'Solve as puzzles');
      await expectText(browser, /Find a better move/);
      await press(browser, '4');
      await expectText(browser, /Correct/);
    });

    await t.test('a puzzle is played out, and its idea is named', async () => {
      await open('/puzzles?day=2020-09-27');
      await expectText(browser, /to move and win.*27 September 2020/s);
      await open('/puzzles?moves=44536776735334');
      await expectText(browser, /Red to move and win/);
      await press(browser, '7');
      await expectBoard(browser, '4453677673533476');
      await press(browser, '7');
      await expectText(browser, /You won in 2, by a double threat/);
    });
  });
}
