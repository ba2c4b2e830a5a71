import assert from 'node:assert/strict';
import { test } from 'node:test';
import { visit } from './support/browser.js';
import { RED_WINS, TIE, button, column, expectAbsent, expectBoard, expectHeadings, expectStatus, expectText, link, playAlone } from './support/page.js';
import { startServer } from './support/server.js';

async function openLocal(t, options) {
  const server = await startServer(t);
  return visit(t, `${server.url}/local`, options);
}

test('a win gets its heading above the board and Restart below, and Restart plays again at once', async (t) => {
  const page = await openLocal(t);
  await expectStatus(page, /Player 1's turn/);
  await playAlone(page, RED_WINS.slice(0, -1));
  await expectBoard(page, RED_WINS.slice(0, -1));
  assert.equal(await button(page, 'Restart').count(), 0);
  await expectHeadings(page, []);

  await button(page, 'Drop in column 7').click();
  await expectHeadings(page, ['Player 1 Wins']);
  await playAlone(page, '1');
  await expectBoard(page, RED_WINS);
  const parts = await page.locator('h1, .board, button:text-is("Restart")').evaluateAll((found) =>
    found.map((part) => ({ tag: part.tagName, ...part.getBoundingClientRect().toJSON() })),
  );
  assert.deepEqual(parts.map((part) => part.tag), ['H1', 'DIV', 'BUTTON']);
  assert.ok(parts[0].bottom <= parts[1].top && parts[1].bottom <= parts[2].top);
  assert.equal(await link(page, 'Analyse').getAttribute('href'), `/analysis?moves=${RED_WINS}`);

  await button(page, 'Restart').click();
  await expectBoard(page, '');
  await expectHeadings(page, []);
  await playAlone(page, '12121232');
  await expectHeadings(page, ['Player 2 Wins']);
});

test('a full column keeps the turn, and a full board is a tie with no heading', async (t) => {
  const page = await openLocal(t);
  await playAlone(page, TIE.slice(0, 12));
  await playAlone(page, '1');
  await expectBoard(page, TIE.slice(0, 12));
  await expectStatus(page, /Player 1's turn/);
  await playAlone(page, TIE.slice(12));
  await expectBoard(page, TIE);
  await expectStatus(page, /\btie\b/);
  await expectHeadings(page, []);
  await button(page, 'Restart').waitFor();
});

test('every click of a double click counts', async (t) => {
  const page = await openLocal(t);
  await column(page, 3).dblclick();
  await expectBoard(page, '33');
});

test('Reset empties the board and turns into Start, which the next move needs', async (t) => {
  const page = await openLocal(t);
  await playAlone(page, '44');
  const place = await button(page, 'Reset').boundingBox();
  await button(page, 'Reset').click();
  await playAlone(page, '1');
  await expectBoard(page, '');
  assert.deepEqual(await button(page, 'Start').boundingBox(), place);
  await button(page, 'Start').click();
  await playAlone(page, '2');
  await expectBoard(page, '2');
  await button(page, 'Reset').waitFor();
});

test('the game opens no socket, and survives a reload', async (t) => {
  const page = await openLocal(t);
  const sockets = [];
  page.on('websocket', (socket) => sockets.push(socket.url()));
  await playAlone(page, '445');
  await expectBoard(page, '445');
  await page.reload();
  await playAlone(page, '5');
  await expectBoard(page, '4455');
  assert.deepEqual(sockets, []);
});

test('a saved game that breaks the rules gives an empty board', async (t) => {
  const page = await openLocal(t);
  await page.evaluate(() => history.replaceState({ moves: '1111111' }, ''));
  await page.reload();
  await playAlone(page, '2');
  await expectBoard(page, '2');
});

test('no click is lost while the rules load, and a failed load is explained', async (t) => {
  const page = await openLocal(t);
  let held;
  const asked = new Promise((resolve) => (held = resolve));
  await page.route('**/*.wasm', held, { times: 1 });
  await page.reload();
  await playAlone(page, `${RED_WINS}1`);
  await (await asked).continue();
  await expectBoard(page, RED_WINS);
  await expectHeadings(page, ['Player 1 Wins']);

  await page.route('**/*.wasm', (route) => route.abort());
  await page.reload();
  await expectText(page, 'The rules could not be loaded');
});

test('How to play opens the rules, and keys there do not play', async (t) => {
  const page = await openLocal(t);
  await button(page, 'How to play').click();
  await page.getByRole('dialog').getByText('four of their own discs in a row').waitFor();
  await page.keyboard.press('4');
  await page.keyboard.press('Escape');
  await expectAbsent(page.locator('dialog'));
  assert.equal(await page.locator(':focus').textContent(), 'How to play');
  await page.keyboard.press('5');
  await expectBoard(page, '5');
});
