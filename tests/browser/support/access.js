// Checks that every screen must pass: for assistive technology, and on a phone.
import assert from 'node:assert/strict';
import axe from 'axe-core';

/** The two schemes differ in nothing but colours, which only these rules look at. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** axe finds nothing, in light and in dark. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const [colorScheme, only] of [['dark', { runOnly: COLOUR_RULES }], ['light', {}]]) {
    await page.emulateMedia({ colorScheme });
    const violations = await page.evaluate(async (only) => {
      // On a page with a board, the only h1 is the winner's.
      const rules = { 'page-has-heading-one': { enabled: !document.querySelector('.board') } };
      // axe passes over what is transparent, as a page is that `visit` does not paint.
      const unpainted = document.adoptedStyleSheets.splice(0);
      const { violations, inapplicable } = await window.axe.run({ rules, resultTypes: ['violations'], preload: false, ...only });
      document.adoptedStyleSheets = unpainted;
      if (inapplicable.some(({ id }) => id === 'color-contrast')) return ['axe saw no text'];
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    }, only);
    assert.deepEqual(violations, [], `${page.url()} in ${colorScheme}`);
  }
}

/** Nothing scrolls sideways, and every control is 44 px each way. */
export async function expectTouchable(page) {
  const { width } = page.viewportSize();
  const found = await page.evaluate(() => {
    const controls = [...document.querySelectorAll('a, button, input, select')];
    const small = controls.filter((control) => {
      const area = control.matches('[type=radio], [type=checkbox]') ? control.parentElement : control;
      const { width, height } = area.getBoundingClientRect();
      return control.checkVisibility() && Math.min(width, height) < 43.99;
    });
    return { width: document.documentElement.scrollWidth, small: small.map((control) => control.outerHTML) };
  });
  assert.deepEqual(found, { width, small: [] });
}

/** Each of these lies wholly in the window while the page is not scrolled. */
export async function expectInView(page, ...selectors) {
  const { width, height } = page.viewportSize();
  await page.evaluate(() => scrollTo(0, 0));
  for (const selector of selectors) {
    const box = await page.locator(selector).boundingBox();
    const inside = box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
    assert.ok(inside, `${selector} is at ${JSON.stringify(box)} in ${width} × ${height}`);
  }
}

/** For `init`: collects in `window.spoken` what the page's live regions give a screen reader. */
export function recordSpeech() {
  window.spoken = [];
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      const live = target.closest?.('[aria-live], [role=status], [role=log], [role=alert]');
      const text = [...addedNodes].map((node) => node.textContent).join('');
      if (text && live && live.ariaLive !== 'off') window.spoken.push(text);
    }
  }).observe(document, { childList: true, subtree: true });
}
