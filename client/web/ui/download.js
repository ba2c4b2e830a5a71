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
