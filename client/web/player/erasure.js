import { fetchOrganised } from '../event/organised.js';
import { forgetDevice } from '../push/device.js';
import { askThenAct } from '../ui/confirm.js';
import { button, h, isolated, setChildren } from '../ui/dom.js';
import { forgetAll, load } from '../ui/storage.js';
import { erasePlayer } from './changes.js';
/** @import { EventListing } from '../wire.js' */

/** As many as the server lists. */
const MOST_EVENTS = 50;
const FATES = { waiting: 'will be deleted', running: 'will end', over: 'is over' };

/**
 * Erase me, which asks first.
 * @param {(linkWasReplaced: boolean) => void} erased Called once the server and this browser have both forgotten the player.
 */
export function eraseButton(erased) {
  function ask() {
    const events = h('div', { class: 'organised', 'aria-live': 'polite' });
    let hasNamedEvents = false;

    async function nameEvents() {
      const answer = await fetchOrganised();
      if (answer.ok) setChildren(events, describeEvents(answer.body));
      hasNamedEvents ||= answer.ok;
      return answer;
    }

    async function act() {
      // Nobody agrees to the end of an event before they have been shown it.
      if (!hasNamedEvents) {
        const named = await nameEvents();
        if (!named.ok) return named.message;
        if (named.body.length) return 'Read what becomes of your events, and then say yes again.';
      }
      const answer = await erasePlayer();
      if (!answer.ok) return answer.message;
      const linkWasReplaced = load('linkWasReplaced', false);
      forgetAll('localStorage');
      forgetAll('sessionStorage');
      forgetDevice();
      erased(linkWasReplaced);
    }

    const content = [
      h('p', {}, 'You resign the games that are in play. Your name becomes Guest in every game, your chat lines are deleted, and your record and ratings are gone on every device.'),
      h('p', {}, 'Your challenges and blocks go, and none of your devices gets notices any more.'),
      events,
      h('p', {}, 'This browser forgets your key, name, settings and puzzles. ', h('b', {}, 'It cannot be undone.')),
    ];
    askThenAct({ title: 'Erase you from this server?', content, yes: 'Yes, erase everything', no: 'Keep my games', destroys: true, act });
    nameEvents();
  }

  return button('Erase me', ask, 'danger');
}

/** @param {EventListing[]} events */
function describeEvents(events) {
  if (!events.length) return [];
  const rows = events.map(({ name, status }) => h('li', {}, h('b', {}, isolated(name)), ` ${FATES[status]}.`));
  return [
    h('p', {}, 'You are the organiser of:'),
    h('ul', {}, ...rows, events.length === MOST_EVENTS && h('li', {}, 'The same goes for any older ones.')),
    events.some(({ status }) => status !== 'waiting') && h('p', {}, 'An event that has started keeps its standings and loses its name. To remove those too, delete it first.'),
  ];
}
