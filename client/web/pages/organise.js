// Where an event is made, and where this browser's events are found again.
// It loads the room's code, which the next page needs anyway. Using only a part would split the packs of a first online game.
import { createEventForm } from '../event/form.js';
import { knownEvents, noteEvent } from '../event/memory.js';
import { createGameList } from '../online/game-list.js';
import '../online/room.js';
import { h, isolated, mount } from '../ui/dom.js';
import { showNavigation } from '../ui/site.js';

const form = createEventForm((event, token, name) => {
  const isStored = noteEvent(event, { name, organiser: token });
  // An address stays in the browser's history, so it carries the token only where storage is blocked.
  location.assign(isStored ? `/e/${event}` : `/e/${event}#organiser=${token}`);
});
const known = createGameList('Your events');
const entries = knownEvents().map(({ event, name, organiser }) => ({
  href: `/e/${event}`,
  title: [isolated(name ?? event)],
  detail: organiser ? 'You are the organiser' : 'You have entered',
  action: 'Open',
}));
known.show(entries);

const pitch = h('div', { class: 'pitch' }, h('h1', {}, 'Run an event'), h('p', {}, 'A class, a club or a field of bots plays from one link. Pairing and scoring take care of themselves.'));
showNavigation();
mount(h('div', { class: 'organise' }, pitch, form, entries.length > 0 && known.element));
