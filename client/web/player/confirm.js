import { openDialog } from '../ui/dialog.js';
import { button, h, setText } from '../ui/dom.js';

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Element[]} content
 * @property {string} yes
 * @property {string} no
 * @property {boolean} [destroys]
 * @property {() => Promise<string | null>} act Gives the reason if it fails, and the dialog then stays for another try.
 */

/**
 * Asks before it does something that needs the server. Enter in a field says yes.
 * @param {Question} question
 */
export function askThenAct({ title, content, yes, no, destroys, act }) {
  const problem = h('p', { class: 'error', role: 'alert' });
  const agree = h('button', { class: destroys ? 'primary danger' : 'primary' }, yes);
  const refuse = button(no, () => dialog.close());
  refuse.type = 'button';
  const dialog = openDialog(title, h('form', { class: 'steps', onsubmit }, ...content, agree, refuse));
  let isBusy = false;

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    problem.remove();
    setText(agree, 'One moment…');
    const reason = await act();
    isBusy = false;
    if (!reason) return dialog.close();
    setText(agree, yes);
    setText(problem, reason);
    agree.before(problem);
  }

  return dialog;
}
