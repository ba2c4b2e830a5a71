import { readRoomCode } from '../online/room-code.js';
import { getJson, sentence } from '../ui/api.js';
import { field, h } from '../ui/dom.js';

/** The field for a room code or a link. A wrong one is explained here, where it can be mended. */
export function createCodeForm() {
  const input = h('input', {
    id: 'code',
    placeholder: 'A code or a link',
    autocapitalize: 'none',
    spellcheck: 'false',
    oninput: () => problem.remove(),
  });
  const problem = h('p', { class: 'error', role: 'alert' });
  const row = h('div', { class: 'row' }, field('Room code', input), h('button', {}, 'Join'));

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const code = readRoomCode(input.value);
    if (!code) return explain('A room code has 8 letters and digits. You can also paste the whole link.');
    // A replay outlives its room.
    const answer = code.game !== null ? null : await getJson(`/api/rooms/${code.room}`);
    if (!answer || answer.ok) location.assign(code.path);
    else explain(answer.missing ? 'No room has this code. It may be mistyped, or have expired.' : sentence(answer.message));
  }

  /** @param {string} text */
  function explain(text) {
    problem.textContent = text;
    row.after(problem);
  }

  return h('form', { class: 'card', onsubmit }, row);
}
