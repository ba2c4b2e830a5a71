// What the browser remembers. Storage may be blocked or full, and nothing here fails if it is.

/** What could not be stored, kept for as long as the page lives. @type {Map<string, unknown>} */
const unstored = new Map();
let hasForgotten = false;

/**
 * @template T
 * @param {string} key
 * @param {T} fallback Also the answer when what is stored has another type.
 * @param {'localStorage' | 'sessionStorage'} [area]
 * @returns {T}
 */
export function load(key, fallback, area = 'localStorage') {
  try {
    const value = unstored.get(area + key) ?? JSON.parse(window[area].getItem(`connect4.${key}`) ?? 'null');
    return value?.constructor === fallback?.constructor ? value : fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {'localStorage' | 'sessionStorage'} [area]
 * @returns {boolean} Whether it will outlive this page.
 */
export function save(key, value, area = 'localStorage') {
  if (hasForgotten) return false;
  try {
    window[area].setItem(`connect4.${key}`, JSON.stringify(value));
    unstored.delete(area + key);
    return true;
  } catch {
    unstored.set(area + key, value);
    return false;
  }
}

/**
 * Removes all that these pages have stored there. This page stores nothing more, so that an answer
 * which is still on its way brings nothing back.
 * @param {'localStorage' | 'sessionStorage'} area
 */
export function forgetAll(area) {
  hasForgotten = true;
  unstored.clear();
  try {
    for (const key of Object.keys(window[area])) if (key.startsWith('connect4.')) window[area].removeItem(key);
  } catch {
    // Storage that is blocked holds nothing.
  }
}

/**
 * A text kept with this history entry: it survives a reload even where storage is blocked.
 * @param {string} key
 */
export function recall(key, fallback = '') {
  const value = history.state?.[key];
  return typeof value === 'string' ? value : fallback;
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  if (history.state?.[key] !== value) history.replaceState({ ...history.state, [key]: value }, '');
}
