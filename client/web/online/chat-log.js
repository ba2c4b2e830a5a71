import { isAmbiguous, markedName, shownName } from '../game/names.js';
import { h, isolated, setChildren } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { load, save } from '../ui/storage.js';
import { linesRead, noteLinesRead } from './chat-memory.js';
import { isChatMuted, muteChat } from './memory.js';
/** @import { ChatLine } from '../wire.js' */
/** @import { Session } from './session.js' */

/** @typedef {ChatLine & { own?: boolean }} Line A spectator has no seat by which to know their own. */

const LINES_KEPT = 200;

/**
 * The lines of a room's chat. It follows the newest unless the reader has scrolled back, and counts
 * those that have not been on screen.
 * @param {Session} session
 */
export function createChatLog(session) {
  const element = h('div', { class: 'log', role: 'log', 'aria-label': 'Chat lines', tabindex: 0, onscroll });
  /** @type {{ line: ChatLine, own: boolean, element: Element }[]} */
  let entries = [];
  /** The server keeps no spectator's line, so the tab does. */
  const spectatorsKey = `overheard.${session.room}`;
  /** Others' lines that have not been on screen, and whether the reader has been told so. @type {Map<Element, boolean>} */
  const unread = new Map();
  const watcher = new IntersectionObserver((changes) => changes.forEach(noteSight), { threshold: 0.5 });
  /** Whether to leave out what others say. */
  let muted = isChatMuted(session.room);
  let following = true;
  let lastTop = 0;
  const sizes = new ResizeObserver(follow);
  sizes.observe(element);
  session.signal.addEventListener('abort', () => [watcher, sizes].forEach((observer) => observer.disconnect()));
  for (const line of load(spectatorsKey, /** @type {Line[]} */ ([]), 'sessionStorage')) add(line, false);

  /**
   * @param {Line} line
   * @param {boolean} [isNews] False for what has been read before.
   */
  function add(line, isNews = true) {
    const own = line.seat ? line.seat === session.seat : Boolean(line.own);
    const label = h('b', {}, ...markedName(shownName(line.name), line.seat ? session.state?.bots?.[line.seat - 1] : false));
    const role = roleOf(line, own);
    const entry = { line, own, element: h('p', {}, label, role && h('small', {}, ` (${role})`), ' ', isolated(line.text)) };
    entries = [...entries, entry].slice(-LINES_KEPT);
    if (!line.seat && isNews) save(spectatorsKey, entries.map((each) => each.line).filter(({ seat }) => !seat), 'sessionStorage');
    following ||= own;
    draw();
    if (own || muted || !isNews) return;
    unread.set(entry.element, false);
    watcher.observe(entry.element);
  }

  /** @param {ChatLine[]} lines The players' last lines, of which the first may be here already. */
  function catchUp(lines) {
    const same = (/** @type {ChatLine} */ line, /** @type {number} */ at) => line.text === lines[at].text && line.name === lines[at].name;
    const heard = playersLines(entries);
    let known = Math.min(heard.length, lines.length);
    while (known && !heard.slice(-known).every(same)) known--;
    // Whoever has written a line, on whatever device, has read those before it.
    const read = Math.max(linesRead(session.room, lines), lines.map(({ seat }) => seat).lastIndexOf(session.seat));
    // Lines that the server no longer has may be those of someone who has been erased.
    if (known < heard.length) known = 0;
    if (!known) entries = entries.filter((entry) => !entry.line.seat);
    lines.forEach((line, index) => index >= known && add(line, index >= read));
    draw();
  }

  /**
   * What tells this speaker from the others, where the name does not.
   * @param {ChatLine} line
   * @param {boolean} own
   */
  function roleOf({ name, seat }, own) {
    if (!seat) return 'watching';
    if (!isAmbiguous(name, session.state?.players[2 - seat]?.name)) return null;
    // Seats change with a rematch, and these two words stay true.
    return own ? 'you' : 'opponent';
  }

  function toggleMute() {
    muted = !muted;
    muteChat(session.room, muted);
    noteRead(entries.length);
    following = true;
    draw();
    session.redraw();
  }

  function draw() {
    setChildren(element, entries.map((entry) => (entry.own || !muted) && entry.element));
    for (const line of unread.keys()) if (!element.contains(line)) forget(line);
    follow();
  }

  function follow() {
    if (following) element.scrollTop = element.scrollHeight;
    lastTop = element.scrollTop;
  }

  /** Only scrolling back stops the following. A log that grows or shrinks does not. */
  function onscroll() {
    const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 8;
    following = atEnd || (following && element.scrollTop >= lastTop);
    lastTop = element.scrollTop;
  }

  /** @param {IntersectionObserverEntry} sight */
  function noteSight({ target, isIntersecting }) {
    if (!unread.has(target)) return;
    if (isIntersecting) {
      // Whoever has come to this line has scrolled past the earlier ones.
      const lines = [...unread.keys()];
      lines.slice(0, lines.indexOf(target) + 1).forEach(forget);
      noteRead(entries.findIndex((entry) => entry.element === target) + 1);
    } else if (!unread.get(target)) {
      unread.set(target, true);
      // A screen reader has had the line from the log.
      notify(h('span', { 'aria-hidden': 'true' }, 'Chat: ', ...target.cloneNode(true).childNodes));
    }
    session.redraw();
  }

  /** @param {number} count */
  function noteRead(count) {
    if (session.seat) noteLinesRead(session.room, playersLines(entries.slice(0, count)));
  }

  /** @param {Element} line */
  function forget(line) {
    unread.delete(line);
    watcher.unobserve(line);
  }

  return { element, add, catchUp, toggleMute, isMuted: () => muted, unread: () => [...unread.values()].filter(Boolean).length };
}

/** @param {{ line: ChatLine }[]} entries */
function playersLines(entries) {
  return entries.map(({ line }) => line).filter(({ seat }) => seat);
}
