import { test } from 'node:test';
import { RED_WINS, expectBoard, expectHeadings, expectStatus, expectText } from './support/page.js';
import { play, twoPeople } from './support/rooms.js';
import { startServer } from './support/server.js';

test('the power is cut twice in a game between two browsers, and the game goes on', async (t) => {
  const server = await startServer(t, { durable: true, onSimulatedDisk: true });
  const { ada, bo } = await twoPeople(t, server);
  let played = 0;
  for (const plies of [2, 4]) {
    await play([ada, bo], RED_WINS.slice(0, plies), played);
    played = plies;
    await server.cutPower();
    await expectText(ada, 'No connection');
    await server.start();
    await ada.getByText('No connection').waitFor({ state: 'hidden' });
    await expectStatus(ada, /Your turn/);
    await bo.reload();
    await expectBoard(bo, RED_WINS.slice(0, plies));
  }
  await play([ada, bo], RED_WINS, played);
  await expectHeadings(ada, ['Player 1 Wins']);
});
