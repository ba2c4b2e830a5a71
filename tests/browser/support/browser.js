import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { HOST } from './server.js';

/** Only a failing test waits this long. */
export const PATIENCE_MS = 40_000;
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

export const FONTS = join(import.meta.dirname, '../../node_modules/dejavu-fonts-ttf/ttf');
/** The setting that shows a browser our fonts, and none of this machine's. */
export const OWN_FONTS = { FONTCONFIG_FILE: join(import.meta.dirname, 'fonts.conf') };
assert.ok(existsSync(FONTS), 'The fonts are missing: run npm --prefix tests ci');

const WHOLE_BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];
/** Chromium without its windows, tabs and other features, which costs a fifth less to run. */
const SHELL = 'chromium-headless-shell';

const UNWANTED_FEATURES = [
  // Pages of the browser's own, which would double the cost of each context.
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess',
  // This list replaces Playwright's, so it repeats what matters of that.
  'HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,DestroyProfileOnBrowserClose,MediaRouter,Translate',
  'OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,LensOverlay',
];

const launched = new Map();
after(() => Promise.all([...launched.values()].map(async (browser) => (await browser).close())));

/**
 * A page in a context of its own, as another person has. The options are Playwright's, and `init`
 * runs in each of their pages first. Motion is off unless asked for, as it is slow without a GPU.
 * So are painting and sound: a test that looks at pixels or opacity asks for `painted`. With `wholeBrowser`, the browser
 * also does what it does for its own sake, such as fetching icons and judging a manifest.
 *
 * The test fails on a script error, a breach of the security policy, or a request to another origin.
 */
export async function visit(t, url, { init, painted = Boolean(process.env.SCREENSHOTS), wholeBrowser = false, ...options } = {}) {
  if (!launched.has(wholeBrowser)) launched.set(wholeBrowser, launch(wholeBrowser ? WHOLE_BROWSERS : [SHELL, ...WHOLE_BROWSERS]));
  const browser = await launched.get(wholeBrowser);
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
  if (!painted) await context.addInitScript(skipPaintingAndSound);
  if (init) await context.addInitScript(init);
  const page = await context.newPage();
  if (url) await page.goto(url);
  return page;
}

/** A transparent page is laid out, animated and clicked like any other. Sound would keep a thread awake from the first click on. */
function skipPaintingAndSound() {
  delete window.AudioContext;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(':root { opacity: 0 }');
  document.adoptedStyleSheets = [sheet];
}

/** Repeats `check` until it stops throwing, less often as the wait gets long. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let pause = 10; ; pause = Math.min(1.5 * pause, 100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}

/** Starts the first of `names` that is installed. */
function launch(names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error('Chromium is not on PATH: install it, or set CHROMIUM to its path');
  const args = [
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    `--disable-features=${UNWANTED_FEATURES}`,
    '--no-proxy-server',
    '--disable-gpu',
    ...(process.env.CHROMIUM_FLAGS_FOR_JS ? [`--js-flags=${process.env.CHROMIUM_FLAGS_FOR_JS}`] : []),
  ];
  return chromium.launch({ executablePath, args, env: { ...process.env, ...OWN_FONTS } });
}
