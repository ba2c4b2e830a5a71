// Every request of the pages and of their workers goes through here, so that every wait ends.

/** A slow link may take as long as it needs, while bytes keep coming. */
const SILENCE_MS = 10_000;

/**
 * Like `fetch`, but the answer has its whole body already, and it rejects after a long silence.
 * @param {string | URL} url
 * @param {RequestInit} [options]
 */
export async function download(url, options) {
  const controller = new AbortController();
  let timer = 0;
  function keepWaiting() {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), SILENCE_MS);
  }

  try {
    keepWaiting();
    const response = await fetch(url, { ...options, signal: controller.signal });
    const reader = response.clone().body?.getReader();
    while (reader && !(await reader.read()).done) keepWaiting();
    return response;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * One of the client's own files. If a limit refuses it, the error's `advice` is the server's sentence.
 * @param {URL} url
 */
export async function downloadFile(url) {
  const response = await download(url);
  if (response.ok) return response;
  const advice = response.status === 429 ? (await response.json()).message : undefined;
  throw Object.assign(new Error(`${url} was answered with status ${response.status}`), { advice });
}
