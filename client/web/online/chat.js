import { isBlank } from '../game/names.js';
import { h, setChildren, setText } from '../ui/dom.js';
import { createForm, errorLine } from '../ui/forms.js';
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
  const tooLong = errorLine();
  input.value = load(draftKey, '', 'sessionStorage');
  input.addEventListener('input', () => setDraft(input.value));

  /** @param {Element | false} nameField For a spectator, who has had no other chance to give a name. */
  function show(nameField) {
    input.placeholder = session.seat ? 'Say something nice' : 'To other spectators';
    setText(title, log.unread() ? `Chat (${log.unread()} new)` : 'Chat');
    setText(mute, log.isMuted() ? 'Unmute chat' : 'Mute chat');
    setChildren(element, [head, log.element, queue.element, nameField, tooLong.isConnected && tooLong, form]);
    measure();
    queue.flush();
    return element;
  }

  /** @param {string} text */
  function setDraft(text) {
    if (input.value !== text) input.value = text;
    save(draftKey, text, 'sessionStorage');
    measure();
  }

  function measure() {
    // The server counts code points, as this does.
    const excess = [...input.value.trim()].length - LONGEST_LINE;
    setText(tooLong, excess > 0 && `A line has ${LONGEST_LINE} characters at most. Take out ${excess} to send this one.`);
    if (excess > 0) form.before(tooLong);
    else tooLong.remove();
  }

  function send() {
    const text = input.value.trim();
    input.focus();
    if (tooLong.textContent) return;
    setDraft('');
    if (!isBlank(text)) queue.add(text);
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

  /** @param {import('../wire.js').ChatLine} line */
  function hear(line) {
    log.add({ ...line, own: queue.isBeingSent(line.text) });
  }

  return { show, hear, log };
}
