// What a device does with a private link that it has opened.
import { shownName } from '../game/names.js';
import { saveName, savedName } from '../online/memory.js';
import { readRoomCode } from '../online/room-code.js';
import { h, isolated, setText } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { fetchHistory, fetchOverview } from './api.js';
import { mergeInto } from './changes.js';
import { askThenAct } from './confirm.js';
import { playerKey, takeKey } from './key.js';

const KEY = /^[\w-]{22,128}/;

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
  if (!key) return notify('This private link is incomplete. Copy all of it, or scan its QR code.');
  if (key === playerKey()) {
    notify('This device has those games already.');
    return goOn();
  }

  const found = h('p', { 'aria-live': 'polite' }, 'Looking for the games behind this link…');
  const owner = describeOwner(key, found);
  askThenAct({
    title: 'Continue on this device?',
    content: [
      found,
      h('p', {}, 'The games played on this device will join them.'),
      h('p', {}, h('b', {}, 'Go on only if you made this link yourself.'), ' Whoever made it could play as you, see your games and erase them.'),
    ],
    yes: 'Yes, these are my games',
    no: 'No, leave this device as it is',
    async act() {
      // The old key stays until the server has confirmed that both lead to one player.
      const merged = await mergeInto(key);
      if (!merged.ok) return merged.message;
      takeKey(key);
      const name = await owner;
      if (name && name !== 'Guest' && !savedName()) saveName(name);
      notify('Your games are now on this device too.');
      goOn();
    },
  });
}

/**
 * Says whose games a key opens, so that a stranger's link or one that was cut short is noticed.
 * @param {string} key
 * @param {Element} line
 * @returns {Promise<string | undefined>} The name under which they play.
 */
async function describeOwner(key, line) {
  const [overview, history] = await Promise.all([fetchOverview(key), fetchHistory(1, { key })]);
  if (!overview.ok) return void setText(line, `The server has not said whose games this link opens. ${overview.message}`);
  const { rooms: [held], rooms, record, organised: [event] = [] } = overview.body;
  const latest = history.ok ? history.body.games[0] : undefined;
  const name = held ? held.state.players[held.seat - 1]?.name : latest?.players[latest.seat - 1];
  const counts = `${rooms.length} open and ${(record.won + record.tied + record.lost).toLocaleString('en')} finished`;
  if (name) setText(line, 'This link opens the games of ', h('b', {}, isolated(shownName(name))), `: ${counts}.`);
  else if (event) setText(line, 'This link belongs to the organiser of ', h('b', {}, isolated(event.name)), '.');
  else setText(line, 'There are no games behind this link. If you expected some, it may have been cut short or replaced, or they were erased.');
  return name;
}
