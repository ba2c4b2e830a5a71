// Where an event is made, and where the player's events are found again.
import { createEventForm } from '../event/form.js';
import { knownEvents } from '../event/memory.js';
import { fetchOrganised, organiserEntry } from '../event/organised.js';
import { createGameList } from '../online/game-list.js';
import { keepAsking } from '../ui/background.js';
import { h, mount, setChildren } from '../ui/dom.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { showNavigation } from '../ui/site.js';

const form = createEventForm();
const known = createGameList('Your events');
const pitch = h('div', { class: 'pitch' }, h('h1', {}, 'Run an event'), h('p', {}, 'A class, a club or a field of bots plays from one link. Pairing and scoring take care of themselves.'));
const page = h('div', { class: 'organise' });
showNavigation();
show([]);
mount(page);
keepAsking(PAGE_LIFE, fetchOrganised).then((answer) => answer.ok && show(answer.body));

/** @param {import('../wire.js').EventListing[]} organised Those that the server knows to be the player's. */
function show(organised) {
  const others = knownEvents().filter(({ event }) => !organised.some((each) => each.event === event));
  const entries = [...organised.map(organiserEntry), ...others.map((each) => ({ ...organiserEntry(each), ...(!each.organiser && { detail: 'You have entered' }) }))];
  known.show(entries);
  setChildren(page, [pitch, form, entries.length > 0 && known.element]);
}
