// What a device does with a private link that it has opened.
import { shownName } from '../game/names.js';
import { saveName, savedName } from '../online/memory.js';
import { readRoomCode } from '../online/room-code.js';
import { ask } from '../ui/api.js';
import { keepAsking } from '../ui/background.js';
import { askThenAct } from '../ui/confirm.js';
import { openDialog } from '../ui/dialog.js';
import { button, h, isolated, setText } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { fetchHistory, fetchOverview } from './api.js';
import { REPLACED_LINK, mergeInto } from './changes.js';
import { playerKey, takeKey } from './key.js';
/** @import { Answer } from '../ui/api.js' */

/** @typedef {{ words: import('../ui/dom.js').Child[], name?: string, isEmpty?: boolean }} Owner */

const KEY = /^[\w-]{22,128}/;
/** The keys that pages make. Any beginning of one is shorter. */
const WHOLE_KEY = /^[\da-f]{32}$/;
const INCOMPLETE = 'This private link is incomplete. Copy all of it, or scan its QR code.';

/**
 * Takes a key out of the address bar, if one is there, and asks whether to use it.
 * @param {() => void} taken
 */
export function receivePrivateLink(taken) {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has('key')) return;
  history.replaceState(null, '', location.pathname);
  document.querySelector('dialog')?.close();
  const key = fields.get('key')?.match(KEY)?.[0];
  const room = readRoomCode(fields.get('room') ?? '')?.room;
  const event = readRoomCode(fields.get('event') ?? '')?.room;
  const goOn = () => (room || event ? location.replace(room ? `/r/${room}` : `/e/${event}`) : taken());
  if (!key) return refuse(INCOMPLETE);
  if (key === playerKey()) {
    notify('This device has those games already.');
    return goOn();
  }

  const found = h('p', { 'aria-live': 'polite' }, 'Looking for the games behind this link…');
  const asking = new AbortController();
  const looking = keepAsking(asking.signal, () => findOwner(key), ({ message }) => setText(found, `${message} Trying again…`));
  const dialog = askThenAct({
    title: 'Continue on this device?',
    content: [
      found,
      h('p', {}, 'The games played on this device will join them. Of two ratings on a board, the one with more games is kept.'),
      h('p', {}, h('b', {}, 'Go on only if you made this link yourself.'), ' Whoever made it could play as you, see your games and erase them.'),
    ],
    yes: 'Yes, these are my games',
    no: 'No, leave this device as it is',
    async act() {
      const owner = await looking;
      if (!owner.ok) return owner.message;
      // The old key stays until the server has confirmed that both lead to one player.
      const merged = await mergeInto(key);
      if (!merged.ok) return merged.message;
      takeKey(key);
      const { name, isEmpty } = owner.body;
      if (name && name !== 'Guest' && !savedName()) saveName(name);
      notify(isEmpty ? 'The two devices are linked, and will share your games.' : 'Your games are now on this device too.');
      goOn();
    },
  });
  dialog.addEventListener('close', () => asking.abort());
  looking.then((owner) => {
    if (owner.ok) return setText(found, ...owner.body.words);
    dialog.remove();
    refuse(owner.message);
  });
}

/** @param {string} reason */
function refuse(reason) {
  const dialog = openDialog('This link cannot be used', h('div', { class: 'steps' }, h('p', {}, reason), button('Close', () => dialog.close())));
}

/**
 * Whose games a key opens, so that a stranger's link is noticed. One that was cut short or replaced is refused.
 * @param {string} key
 * @returns {Promise<Answer<Owner>>}
 */
async function findOwner(key) {
  const [overview, history] = await Promise.all([fetchOverview(key), fetchHistory(1, { key })]);
  if (!overview.ok) return overview;
  if (!history.ok) return history;
  const { rooms: [held], rooms, record, organised: [organised] = [], events: [entered] = [] } = overview.body;
  const [latest] = history.body.games;
  const name = held ? held.state.players[held.seat - 1]?.name : latest?.players[latest.seat - 1];
  const counts = `${rooms.length} open and ${(record.won + record.tied + record.lost).toLocaleString('en')} finished`;
  const bold = (/** @type {string} */ text) => h('b', {}, isolated(text));
  if (name) return { ok: true, body: { name, words: ['This link opens the games of ', bold(shownName(name)), `: ${counts}.`] } };
  const event = organised ?? entered;
  if (event) return { ok: true, body: { words: [`This link belongs to ${organised ? 'the organiser' : 'an entrant'} of `, bold(event.name), '.'] } };

  /** @type {Answer<{ replaced: boolean }>} */
  const standing = await ask('/api/me/key', { key });
  if (!standing.ok) return standing;
  if (standing.body.replaced) return REPLACED_LINK;
  if (!WHOLE_KEY.test(key)) return { ok: false, missing: true, code: 'incomplete', message: INCOMPLETE };
  return { ok: true, body: { isEmpty: true, words: ['This link is complete. Its player has no games yet, or has erased them.'] } };
}
