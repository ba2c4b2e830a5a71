// A site with its operator's name, contact and pages.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { expectAccessible, expectInView, expectTouchable } from './support/access.js';
import { connectBot } from './support/bot.js';
import { visit } from './support/browser.js';
import { layoutFaults } from './support/layout.js';
import { NARROW, picture } from './support/rough.js';
import { startServer } from './support/server.js';

const NAME = "St. Hildegard's <School> Chess & Board Games Club";

test('a long name and the pages of the footer fit a narrow phone', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'connect4-pages-'));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'rules.md'), '# House rules\n\n1. Be kind.\n2. Finish your games.\n\n| Day | Time |\n|-|-|\n| Friday | 15:00 |\n');
  const server = await startServer(t, { args: ['--site-name', NAME, '--contact', 'board-games-club-secretary@hildegard.example.org', '--pages', folder] });
  const page = await visit(t, server.url, { ...NARROW, painted: true });
  const footer = page.getByRole('contentinfo');
  await footer.getByRole('link', { name: 'Puzzles' }).waitFor();
  assert.equal(await page.title(), NAME);
  await expectTouchable(page);
  await footer.scrollIntoViewIfNeeded();
  await picture(page, 'own-footer');
  for (const name of ['House rules', 'Privacy']) {
    await footer.getByRole('link', { name }).click();
    await page.getByRole('heading', { name }).waitFor();
    assert.equal(await page.title(), `${name} · ${NAME}`);
    await expectAccessible(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    await picture(page, `own-${name}`);
  }
  await page.goto(`${server.url}/local`);
  await page.locator('.board').waitFor();
  assert.equal(await page.title(), `One device · ${NAME}`);
  // Whoever is invited meets a board first, and is asked for a name there.
  const { room } = await connectBot(t, server, { type: 'create' });
  for (const [path, field] of [[`/r/${room}`, 'Your name'], ['/knight', 'Square']]) {
    await page.goto(server.url + path);
    await page.getByLabel(field).waitFor();
    for (const name of ['Privacy', 'board-games-club-secretary']) assert.ok(await footer.getByRole('link', { name }).isVisible(), `${name} on ${path}`);
    assert.deepEqual(await page.evaluate(layoutFaults), []);
  }
  await page.goto(server.url);
  for (const width of [360, 570, 1280]) {
    await page.setViewportSize({ width, height: 640 });
    await expectInView(page, '.brand span', '.masthead nav');
    assert.ok((await page.locator('.masthead').boundingBox()).height < 70, `one line at ${width}`);
  }
});
