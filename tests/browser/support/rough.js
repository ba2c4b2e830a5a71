// A server as a remote visitor meets it: with the limits on, on a narrow phone, and behind a link that can fail.
import { PHONE, eventually, visit } from './browser.js';
import { startRelay } from './relay.js';
import { startServer } from './server.js';

export const NARROW = { ...PHONE, viewport: { width: 320, height: 568 } };
/** Only the first has a service worker. */
export const ORIGINS = { localhost: 'loopbackUrl', 'a LAN name': 'url' };

/** `page` is blank, and its time can be run ahead. `site` leads through the relay. */
export async function roughStage(t, { origin = 'url', args = [], ...options } = {}) {
  const server = await startServer(t, { args: ['--limit-exempt', 'none', ...args], ...options });
  const relay = await startRelay(t, server);
  const page = await visit(t, null, NARROW);
  await page.clock.install();
  return { server, relay, page, site: relay[origin] };
}

/** Runs the page's time ahead, a second at a time, until `check` passes. */
export function soon(page, check) {
  return eventually(async () => {
    await page.clock.runFor(1000);
    if ((await check()) === false) throw new Error(`not yet: ${check}`);
  });
}

/** With SCREENSHOTS=FOLDER, saves a picture there. */
export async function picture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}
