import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { HOST } from './server.js';

/** Only a failing test waits this long. */
export const PATIENCE_MS = 40_000;
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

const UNWANTED_FEATURES = [
  // Pages of the browser's own, which would double the cost of each context.
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess',
  // This list replaces Playwright's, so it repeats what matters of that.
  'HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,DestroyProfileOnBrowserClose,MediaRouter,Translate',
  'OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,LensOverlay',
];

let launching;
after(async () => (await launching)?.close());

/**
 * A page in a context of its own, as another person has. The options are Playwright's, and `init`
 * runs in each of their pages first. Motion is off unless asked for, as it is slow without a GPU.
 *
 * The test fails on a script error, a breach of the security policy, or a request to another origin.
 */
export async function visit(t, url, { init, ...options } = {}) {
  const browser = await (launching ??= launch());
  const context = await browser.newContext({ reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on('weberror', (fault) => faults.push(fault.error().stack));
  context.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()));
  context.on('request', (request) => {
    if (![HOST, '127.0.0.1'].includes(new URL(request.url()).hostname)) faults.push(request.url());
  });
  t.after(() => context.close());
  // A hook that throws keeps later ones from running, so this one queues behind all the clean-up.
  t.after(() => t.after(() => assert.deepEqual(faults, [])));
  if (init) await context.addInitScript(init);
  const page = await context.newPage();
  if (url) await page.goto(url);
  return page;
}

/** Repeats `check` until it stops throwing. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }
}

function launch() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error('Chromium is not on PATH: install it, or set CHROMIUM to its path');
  const args = [
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    `--disable-features=${UNWANTED_FEATURES}`,
    '--no-proxy-server',
    '--disable-gpu',
  ];
  return chromium.launch({ executablePath, args });
}
