import { askThenAct } from '../ui/confirm.js';
import { button, field, h } from '../ui/dom.js';
import { saveName } from './memory.js';
import { createNameInput } from './name-field.js';
/** @import { Session } from './session.js' */

/**
 * Lets a seated player change their name, in this room and for the games to come.
 * @param {Session} session
 */
export function renameButton(session) {
  function ask() {
    const current = (session.seat && session.state?.players[session.seat - 1]?.name) || 'Guest';
    const input = createNameInput(current === 'Guest' ? '' : current);
    const content = [field('Your name', input), h('p', { class: 'hint' }, 'Finished games keep the name that they ended with.')];
    const asking = new AbortController();
    const dialog = askThenAct({ title: 'Change your name', content, yes: 'Save', no: 'Cancel', act: () => rename(input.value.trim(), asking.signal) });
    dialog.addEventListener('close', () => asking.abort());
    input.focus();
    input.select();
  }

  /**
   * @param {string} name
   * @param {AbortSignal} signal
   */
  async function rename(name, signal) {
    const { done, refusal } = await session.insist({ type: 'rename', name: name || 'Guest' }, signal);
    if (done) saveName(name);
    return refusal?.message;
  }

  return button('Change name', ask, 'quiet');
}
