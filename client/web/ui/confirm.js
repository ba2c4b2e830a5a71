import { openDialog } from './dialog.js';
import { button, h } from './dom.js';
import { createSlowForm } from './forms.js';

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Element[]} content
 * @property {string} yes
 * @property {string} no
 * @property {boolean} [destroys]
 * @property {() => Promise<string | null | undefined>} act Gives the reason if it fails, and the dialog then stays for another try.
 */

/**
 * Asks before it does something that needs the server. Enter in a field says yes.
 * @param {Question} question
 */
export function askThenAct({ title, content, yes, no, destroys, act }) {
  const agree = h('button', { class: destroys ? 'primary danger' : 'primary' }, yes);
  const refuse = button(no, () => dialog.close());
  refuse.type = 'button';
  const dialog = openDialog(title, createSlowForm('steps', actAndClose, agree, ...content, agree, refuse));
  return dialog;

  async function actAndClose() {
    const reason = await act();
    if (!reason) dialog.close();
    return reason;
  }
}
