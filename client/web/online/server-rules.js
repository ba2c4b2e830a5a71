// What the operator has chosen, as last heard, so that no page waits for it.
import { isRestricted } from '../moderation/restriction.js';
import { askUntilAnswered } from '../ui/background.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { load, save } from '../ui/storage.js';

/** @type {Promise<void> | undefined} */
let asking;
let creditMs = 0;
/** @type {string | null | undefined} */
let pushKey;

export function namesAreTyped() {
  return !load('generatedNames', false) && !isRestricted();
}

/**
 * The part of a round trip that the server charges to a clock. Until it has said, the page counts on all.
 * @param {number} roundTripMs
 */
export function chargedMs(roundTripMs) {
  return Math.max(0, roundTripMs - creditMs);
}

/** Nothing if the server sends no notices. */
export function serverPushKey() {
  return pushKey;
}

/** Resolves once the answers above are the server's own. A page asks only once. */
export function hearServerRules() {
  return (asking ??= askForRules());
}

async function askForRules() {
  /** @type {import('../ui/api.js').Answer<import('../wire.js').ServerInfo>} */
  const answer = await askUntilAnswered(PAGE_LIFE, '/api/server');
  if (!answer.ok) return;
  creditMs = answer.body.max_lag_ms;
  pushKey = answer.body.push_key;
  if (load('generatedNames', false) !== answer.body.generated_names) save('generatedNames', answer.body.generated_names);
}
