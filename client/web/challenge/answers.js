// Declining, blocking and unblocking. Each is kept in the browser until the server has answered,
// so it outlasts a dead link and a closed tab.
import { playerKey } from '../player/key.js';
import { withdrawNotifications } from '../push/notifications.js';
import { NOTHING_TO_DO, ask } from '../ui/api.js';
import { keepAsking } from '../ui/background.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { load, save } from '../ui/storage.js';
/** @import { Overview } from '../wire.js' */

/** @typedef {{ method: 'PUT' | 'DELETE', path: string, doneAt?: number }} Answer */

/** An overview that was on its way as the server heard an answer may still come for this long. */
const ECHO_MS = 4000;

const changes = new EventTarget();
/** @type {Answer[]} */
let done = [];
/** @type {Promise<unknown>} */
let sending = Promise.resolve();

const challengePath = (/** @type {string} */ room) => `/api/me/challenges/${room}`;
const blockPath = (/** @type {string} */ player) => `/api/me/blocked/${player}`;

/** @param {string} room */
export function decline(room) {
  withdrawNotifications(({ path }) => path === `/r/${room}`);
  return give({ method: 'DELETE', path: challengePath(room) });
}

/**
 * Their challenges are left open, since closing one would tell them.
 * @param {string} player
 * @param {string} [room] That of the challenge which this answers.
 */
export function block(player, room) {
  withdrawNotifications(({ path }) => path === `/r/${room}`);
  notify('Their challenges will not reach you, and they are not told. You can undo this on your page.');
  return give({ method: 'PUT', path: blockPath(player) });
}

/** @param {string} player */
export function unblock(player) {
  return give({ method: 'DELETE', path: blockPath(player) });
}

/**
 * The overview as it will be once the server has heard every answer.
 * @param {Overview} overview
 * @returns {Overview}
 */
export function withAnswers(overview) {
  done = done.filter(({ doneAt = 0 }) => Date.now() - doneAt < ECHO_MS);
  const latest = new Map([...done, ...unsent()].map(({ path, method }) => [path, method]));
  const known = [...(overview.blocked ?? []), ...overview.opponents.map(({ player }) => player), ...(overview.challenges ?? []).map(({ from }) => from.player)];
  const isBlocked = (/** @type {string} */ player) => (latest.has(blockPath(player)) ? latest.get(blockPath(player)) === 'PUT' : overview.blocked?.includes(player));
  const challenges = overview.challenges?.filter(({ from, state }) => !isBlocked(from.player) && !latest.has(challengePath(state.room)));
  return { ...overview, challenges, blocked: [...new Set(known)].filter(isBlocked) };
}

/**
 * Acts when an answer is given, and again when the server has it.
 * @param {AbortSignal} signal
 * @param {() => unknown} action
 */
export function onAnswer(signal, action) {
  changes.addEventListener('change', action, { signal });
}

/** Resolves once none is left. */
export function sendAnswers() {
  return (sending = sending.then(async () => {
    let hasTold = false;
    const tell = (/** @type {{ message: string }} */ { message }) => {
      if (!hasTold) notify(`${message} Your answer will be sent again.`);
      hasTold = true;
    };
    while (unsent().length) {
      /** @type {Answer | undefined} */
      let tried;
      // Each try reads the list anew, since the player may have changed their mind, in any tab.
      const reply = await keepAsking(PAGE_LIFE, () => send((tried = unsent().at(0))), tell);
      if (reply.ok || !tried) continue;
      notify(reply.code === 'too_late' ? 'You have accepted that challenge already.' : reply.message);
      remove(tried);
    }
  }));
}

/** @param {Answer} answer */
function give(answer) {
  save('answers', [...unsent().filter(({ path }) => path !== answer.path), answer]);
  changes.dispatchEvent(new Event('change'));
  return sendAnswers();
}

/** @param {Answer | undefined} answer */
async function send(answer) {
  if (!answer) return NOTHING_TO_DO;
  const reply = await ask(answer.path, { method: answer.method, key: playerKey() });
  if (reply.ok) {
    done.push({ ...answer, doneAt: Date.now() });
    remove(answer);
  }
  return reply;
}

/** @param {Answer} answer */
function remove(answer) {
  save('answers', unsent().filter(({ path, method }) => path !== answer.path || method !== answer.method));
  changes.dispatchEvent(new Event('change'));
}

function unsent() {
  return load('answers', /** @type {Answer[]} */ ([])).filter((answer) => typeof answer?.path === 'string');
}
