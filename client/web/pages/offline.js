// What the service worker shows in place of a page that it can neither fetch nor find. The address stays that page's.
import { download } from '../ui/download.js';
import { repeat } from '../ui/lifetime.js';
import { showNavigation } from '../ui/site.js';

/** A try does not wait for the one before, which may hang while a player's clock runs. */
const TRY_EVERY_MS = 2000;

const waiting = new AbortController();

showNavigation();
document.querySelector('main button')?.addEventListener('click', open);
addEventListener('online', look);
repeat(waiting.signal, TRY_EVERY_MS, look);

async function look() {
  const answer = await download(location.href, { method: 'HEAD', cache: 'no-store' }).catch(() => null);
  // The higher codes are a proxy's, whose server is away, unless they come with one of our pages.
  const isBack = answer && (answer.status < 502 || answer.headers.get('content-security-policy')?.includes('wasm-unsafe-eval'));
  if (isBack && !waiting.signal.aborted) open();
}

function open() {
  waiting.abort();
  if (location.pathname === '/offline') location.replace('/');
  else location.reload();
}
