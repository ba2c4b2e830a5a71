import { readRoomCode } from '../online/room-code.js';
import { ask } from '../ui/api.js';
import { field, h } from '../ui/dom.js';
import { createForm, errorLine } from '../ui/forms.js';

/** The field for the code or link of a room or an event. A wrong one is explained here, where it can be mended. */
export function createCodeForm() {
  const input = h('input', {
    id: 'code',
    placeholder: 'A code or a link',
    autocapitalize: 'none',
    spellcheck: 'false',
    oninput: () => problem.remove(),
  });
  const problem = errorLine();
  const row = h('div', { class: 'row' }, field('Room code', input), h('button', {}, 'Join'));

  async function join() {
    const code = readRoomCode(input.value);
    if (!code) return explain('A room code has 8 letters and digits. You can also paste the whole link.');
    // A replay outlives its room.
    if (code.game !== null) return location.assign(code.path);
    /** @type {import('../ui/api.js').Answer<{ kind: string }>} */
    const answer = await ask(`/api/codes/${code.room}`);
    if (answer.ok) location.assign(code.path.replace(/[re]/, answer.body.kind === 'event' ? 'e' : 'r'));
    else explain(answer.missing ? 'No room has this code, and no event. It may be mistyped, or have expired.' : answer.message);
  }

  /** @param {string} text */
  function explain(text) {
    problem.textContent = text;
    row.after(problem);
  }

  return createForm('card', join, row);
}
