import { test } from 'node:test';
import { visit } from './support/browser.js';
import { expectBoard, expectStatus, expectText, link } from './support/page.js';
import { startServer } from './support/server.js';

test('a position in a link is read as it was meant', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  for (const [path, moves, notice] of [
    ['/analysis?moves=13712 3', '13712', 'The 3 after the moves was read as their score.'],
    ['/analysis?moves=4453+-2', '4453', 'The -2 after the moves was read as their score.'],
    ['/analysis?moves=4453 27', '445327', 'The 27 after the space was read as more moves.'],
    ['/analysis?moves=44 53 21', '445321'],
    ['/analysis?moves=[4, 3, 4]', '434'],
    ['/analysis?moves=4-3-4', '434'],
    ['/analysis?moves=ddEc', '4453'],
    ['/analysis?Moves=4453).', '4453'],
    ['/analysis?moves=4453&amp;ply=2&utm_source=12', '44'],
    ['/analysis?4453', '4453'],
    ['/local#4453', '4453'],
    ['/computer?position=4453', '4453'],
    ['/?pos=4453', '4453'],
  ]) {
    await page.goto(server.url + path, { waitUntil: 'commit' });
    await expectBoard(page, moves);
    if (notice) await expectText(page, notice);
  }
});

test('a position that is not read is refused with the cause, on every page that shows one', async (t) => {
  const server = await startServer(t);
  const page = await visit(t, null);
  for (const [path, cause] of [
    ['/analysis?board=0000000/0001000', /"board" is not read/],
    ['/analysis?line=4453', /"line" is not read/],
    ['/analysis?moves=44&moves=45', /there are 2 positions/],
    ['/computer?moves=1111111', /column 1 is full/],
    ['/local?board=10x7', /4 to 9 columns, not 10/],
    ['/computer?board=7x3', /4 to 9 rows, not 3/],
    ['/local?moves=44d', /move 3 is illegal: a disc can be popped only in PopOut/],
    ['/analysis?pop_out&moves=45e', /move 3 is illegal: the mover has no disc at the bottom of column 5/],
    ['/analysis?board=5x4&moves=46', /move 2 is '6', not a column from 1 to 5/],
    ['/local?board=9x9&start=balanced', /needs the 7x6 board/],
    ['/local?start=pie', /the start is none of/],
    ['/local?moves=3302', /move 3 is '0'.*count columns from 0/],
  ]) {
    await page.goto(server.url + path);
    await expectStatus(page, cause);
  }
  await link(page, 'Count columns from 0').click();
  await expectBoard(page, '4413');
});
