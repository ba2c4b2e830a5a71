// What the operator has chosen, where a page must know it before it is in a room.
import { ask } from '../ui/api.js';
import { reportLimit } from '../ui/notices.js';
import { load, save } from '../ui/storage.js';

const ASK_AGAIN_MS = 5000;

/** As last heard, so that no page waits for it. */
export function namesAreTyped() {
  return !load('generatedNames', false);
}

/** @param {() => void} changed Called if `namesAreTyped` has been wrong. */
export async function checkNameRule(changed) {
  const wereTyped = namesAreTyped();
  /** @type {import('../ui/api.js').Answer<import('../wire.js').ServerInfo>} */
  const answer = await ask('/api/server');
  reportLimit(answer);
  if (!answer.ok) return void setTimeout(checkNameRule, ASK_AGAIN_MS, changed);
  if (wereTyped === !answer.body.generated_names) return;
  save('generatedNames', wereTyped);
  changed();
}
