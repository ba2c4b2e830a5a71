import { button, h, isolated, setChildren, setText } from '../ui/dom.js';
import { load, save } from '../ui/storage.js';
import { limitLength } from './name-field.js';
/** @import { ChatLine } from '../wire.js' */

const LONGEST_LINE = 200;
const LINES_KEPT = 200;

/** @param {(text: string) => boolean} send Says whether the line went out. */
export function createChat(send) {
  const log = h('div', { class: 'log', role: 'log', 'aria-label': 'Chat lines', tabindex: 0 });
  const input = h('input', { 'aria-label': 'Message', dir: 'auto', autocomplete: 'off', enterkeyhint: 'send' });
  const form = h('form', { class: 'row', onsubmit }, input, h('button', {}, 'Send'));
  const mute = button('', () => {
    save('chatMuted', (muted = !muted));
    draw();
  }, 'quiet');
  const head = h('div', { class: 'head' }, h('h2', {}, 'Chat'), mute);
  const element = h('section', { class: 'card chat' });
  /** @type {Element | undefined} */
  let signature;
  let muted = load('chatMuted', false);
  limitLength(input, LONGEST_LINE);
  draw();

  /** @param {Element} [nameField] For a spectator, who has had no other chance to give a name. */
  function show(nameField) {
    signature = nameField;
    input.placeholder = nameField ? 'To other spectators' : 'Say something nice';
    draw();
    return element;
  }

  /** @param {ChatLine} line */
  function add({ name, seat, text }) {
    if (muted) return;
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
    log.append(h('p', {}, h('b', {}, isolated(name)), !seat && h('small', {}, ' (watching)'), ' ', isolated(text)));
    if (log.children.length > LINES_KEPT) log.firstChild?.remove();
    if (atEnd) log.scrollTop = log.scrollHeight;
  }

  function draw() {
    setText(mute, muted ? 'Unmute chat' : 'Mute chat');
    setChildren(element, muted ? [head] : [head, log, signature, form]);
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    if (input.value.trim() && send(input.value)) input.value = '';
  }

  return { show, add };
}
