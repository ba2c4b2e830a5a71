// WebKit and Firefox as Debian builds them, which Playwright cannot drive. Each is reduced to the
// same few commands of WebDriver: over HTTP for WebKit, and over a WebSocket (BiDi) for Firefox.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import WebSocket from 'ws';
import { FONTS, OWN_FONTS, PATIENCE_MS, eventually } from './browser.js';

export const ENGINES = { WebKit: startWebKit, Firefox: startFirefox };

async function startWebKit(t) {
  const { home, run } = workshop(t);
  const display = run('Xvfb', ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp']);
  const [number] = await printed(display, /^\d+(?=\n)/);
  const port = await freePort();
  // There is no graphics card, and a container allows no sandbox within it.
  const env = { DISPLAY: `:${number}`, WEBKIT_DISABLE_COMPOSITING_MODE: '1', WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: '1', XDG_RUNTIME_DIR: home };
  run('WebKitWebDriver', [`--port=${port}`], env);

  async function call(path, body) {
    const request = { method: body ? 'POST' : 'GET', body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, request).catch((cause) => {
      throw new Error(`${path} got no answer`, { cause });
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }

  await eventually(() => call('/status'));
  const { sessionId } = await call('/session', { capabilities: {} });
  const command = (path, body) => call(`/session/${sessionId}/${path}`, body);
  const evaluate = (action, ...args) => command('execute/sync', { script: `return (${action})(...arguments)`, args });
  return {
    goto: (url) => command('url', { url }),
    resize: (width, height) => command('window/rect', { width, height }),
    perform: (actions) => command('actions', { actions }),
    evaluate,
    async screenshot() {
      // The driver waits for the next frame, and a page that stands still paints none.
      await evaluate(() => void document.querySelector('.masthead').animate({ opacity: [1, 0.9] }, { duration: 500, iterations: Infinity }));
      return command('screenshot');
    },
  };
}

async function startFirefox(t) {
  const { home, run } = workshop(t);
  // The tests use an address, so no name need resolve, and Firefox cannot call home.
  const offline = { 'network.dns.disabled': true, 'network.proxy.type': 0 };
  // Its pages can read fonts only from the system's folders, and from those that are named here.
  const preferences = Object.entries({ ...offline, 'security.sandbox.content.read_path_whitelist': `${FONTS}/` });
  writeFileSync(join(home, 'user.js'), preferences.map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(''));
  const firefox = run(process.env.FIREFOX ?? 'firefox-esr', ['--headless', '--no-remote', '--profile', home, '--remote-debugging-port', '0']);
  const [address] = await printed(firefox, /ws:\S+(?=\n)/);
  const socket = new WebSocket(`${address}/session`);
  const waiting = [];
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    waiting[message.id]?.(message);
  });
  await once(socket, 'open');
  socket.on('error', () => {}).on('close', () => waiting.forEach((settle) => settle({ error: 'Firefox has gone' })));

  async function call(method, params) {
    const { error, message, result } = await new Promise((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params })));
    if (error) throw new Error(`${method}: ${error}: ${message}`);
    return result;
  }

  await call('session.new', { capabilities: {} });
  const { context } = await call('browsingContext.create', { type: 'tab' });
  return {
    goto: (url) => call('browsingContext.navigate', { context, url, wait: 'complete' }),
    resize: (width, height) => call('browsingContext.setViewport', { context, viewport: { width, height } }),
    perform: (actions) => call('input.performActions', { context, actions }),
    screenshot: async () => (await call('browsingContext.captureScreenshot', { context })).data,
    async evaluate(action, ...args) {
      const expression = `(async () => JSON.stringify((await (${action})(...${JSON.stringify(args)})) ?? null))()`;
      const { result, exceptionDetails } = await call('script.evaluate', { expression, target: { context }, awaitPromise: true });
      if (exceptionDetails) throw new Error(exceptionDetails.text);
      return JSON.parse(result.value);
    },
  };
}

/** A home folder, and a way to run programs in it. They and all that they start end with the test. */
function workshop(t) {
  const home = mkdtempSync(join(tmpdir(), 'connect4-engine-'));
  const children = [];
  t.after(async () => {
    for (const child of children.reverse().filter(({ pid, exitCode }) => pid && exitCode === null)) {
      process.kill(-child.pid, child.spawnfile === 'Xvfb' ? 'SIGTERM' : 'SIGKILL');
      await once(child, 'exit');
    }
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  function run(program, args, env) {
    const child = spawn(program, args, { detached: true, env: { PATH: process.env.PATH, HOME: home, ...OWN_FONTS, ...env } });
    child.on('error', () => t.diagnostic(`${program} could not be run: tests/prepare installs it`));
    for (const stream of [child.stdout, child.stderr]) stream.resume();
    children.push(child);
    return child;
  }

  return { home, run };
}

/** Waits until a program has printed a match, to either stream. */
function printed(child, pattern) {
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      let output = '';
      stream.on('data', (text) => pattern.test((output += text)) && resolve(output.match(pattern)));
    }
    child.once('close', (code) => reject(new Error(`${child.spawnfile} ended with status ${code}`)));
  });
}

/** WebKit's driver cannot choose a port itself. */
async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
