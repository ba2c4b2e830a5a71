import { h, setChildren, setText } from '../ui/dom.js';
import { createForm, limitLength } from '../ui/forms.js';
import { load, save } from '../ui/storage.js';
import { createChatLog } from './chat-log.js';
import { createChatQueue } from './chat-queue.js';
/** @import { Session } from './session.js' */

const LONGEST_LINE = 200;

/**
 * The chat's card: the lines, those that wait to be sent, and the field.
 * @param {Session} session
 */
export function createChat(session) {
  const draftKey = `draft.${session.room}`;
  const log = createChatLog(session);
  const queue = createChatQueue(session, (text) => setDraft(`${text} ${input.value}`.trim()));
  const input = h('input', { 'aria-label': 'Message', dir: 'auto', enterkeyhint: 'send' });
  const form = createForm('row', send, input, h('button', {}, 'Send'));
  const mute = h('button', { class: 'quiet', onclick: log.toggleMute });
  const title = h('h2');
  const head = h('div', { class: 'head' }, title, mute);
  const element = h('section', { class: 'card chat', tabindex: -1, onkeydown });
  limitLength(input, LONGEST_LINE);
  input.value = load(draftKey, '', 'sessionStorage');
  input.addEventListener('input', () => save(draftKey, input.value, 'sessionStorage'));

  /** @param {Element | false} nameField For a spectator, who has had no other chance to give a name. */
  function show(nameField) {
    input.placeholder = session.seat ? 'Say something nice' : 'To other spectators';
    setText(title, log.unread() ? `Chat (${log.unread()} new)` : 'Chat');
    setText(mute, log.isMuted() ? 'Unmute chat' : 'Mute chat');
    setChildren(element, [head, log.element, queue.element, nameField, form]);
    queue.flush();
    return element;
  }

  /** @param {string} text */
  function setDraft(text) {
    input.value = text;
    save(draftKey, text, 'sessionStorage');
  }

  function send() {
    const text = input.value.trim();
    setDraft('');
    if (text) queue.add(text);
    input.focus();
  }

  /**
   * Whatever in the card has the focus, a key that writes goes to the field and never to the board.
   * @param {KeyboardEvent} event
   */
  function onkeydown(event) {
    event.stopPropagation();
    const writes = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
    if (writes && !(event.target instanceof HTMLInputElement)) input.focus();
  }

  return { show, log };
}
