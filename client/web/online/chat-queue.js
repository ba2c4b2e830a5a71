import { h, isolated, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { sleep } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { load, save } from '../ui/storage.js';
/** @import { Session } from './session.js' */

/** @typedef {{ text: string, id: number, tried: boolean }} Line */

const RETRY_MS = 2000;

/**
 * The lines that someone has written and the server has not confirmed. They go out one by one, in
 * order and at the pace that the server allows, and wait through a lost socket and a reload.
 * @param {Session} session
 * @param {(text: string) => void} returned Gets a line that cannot be sent.
 */
export function createChatQueue(session, returned) {
  const key = `unsent.${session.room}`;
  let lines = load(key, /** @type {Line[]} */ ([]), 'sessionStorage').filter((line) => typeof line?.text === 'string');
  let busy = false;
  /** Why the server has put off the first line. */
  const delay = errorLine();
  const element = h('div', { class: 'unsent' });
  draw();

  /** @param {string} text */
  function add(text) {
    keep([...lines, { text, id: crypto.getRandomValues(new Uint32Array(1))[0], tried: false }]);
    flush();
  }

  async function flush() {
    if (busy) return;
    busy = true;
    while (lines.length && session.isLive) await send(lines[0]);
    busy = false;
  }

  /** @param {Line} line */
  async function send(line) {
    // The server knows a player's line again by its id. It keeps no spectator's, so a repeat could be said twice.
    if (line.tried && !session.seat) return giveBack(line, 'Your line may not have been sent.');
    line.tried = true;
    keep(lines);
    const { done, refusal } = await session.request({ type: 'chat', text: line.text, line_id: line.id, in_room: session.room });
    setText(delay);
    if (!refusal) return keep(done ? lines.slice(1) : lines);
    if (refusal.code === 'stale') return giveBack(line, 'The game has moved on, so your line was not sent.');
    if (refusal.code !== 'rate_limited' && refusal.code !== 'unavailable') return giveBack(line, refusal.message);
    line.tried = refusal.code === 'unavailable';
    setText(delay, refusal.message);
    keep(lines);
    await sleep(session.signal, refusal.retry_after_ms ?? RETRY_MS);
  }

  /**
   * @param {Line} line
   * @param {string} reason
   */
  function giveBack(line, reason) {
    keep(lines.slice(1));
    notify(reason);
    returned(line.text);
  }

  /** @param {Line[]} next */
  function keep(next) {
    lines = next;
    save(key, lines, 'sessionStorage');
    draw();
  }

  function draw() {
    const [first, ...later] = lines.map(({ text }) => h('p', {}, h('small', {}, 'Not sent yet: '), isolated(text)));
    setChildren(element, [first, Boolean(delay.textContent) && delay, ...later]);
  }

  /** @param {string} text Of a line that has come, perhaps with its spaces tidied. */
  function isBeingSent(text) {
    return busy && lines[0]?.text.replace(/\s/g, '') === text.replace(/\s/g, '');
  }

  return { element, add, flush, isBeingSent };
}
