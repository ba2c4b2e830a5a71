import { markedName, shownName } from '../game/names.js';
import { describeTerms } from '../game/variants.js';
import { describeClock } from '../online/clocks.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { save } from '../ui/storage.js';
import { block, decline } from './answers.js';
/** @import { Challenge } from '../wire.js' */

/** The card with the challenges that wait for the player's answer. */
export function createChallengeList() {
  const title = h('h2', {}, 'Challenges');
  const element = h('section', { class: 'card due', tabindex: -1 });
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  let rows = new Map();

  /** @param {Challenge[]} challenges */
  function show(challenges) {
    rows = new Map(challenges.map((each) => [each.state.room, rows.get(each.state.room) ?? createRow(each)]));
    setChildren(element, [title, ...challenges.map((each) => rows.get(each.state.room)?.(each))], element);
    return challenges.length > 0 && element;
  }

  return { show };
}

/**
 * Gives the function that draws the row.
 * @param {Challenge} challenge
 */
function createRow({ from: { player }, state: { room } }) {
  const [who, terms] = [h('p', { id: `challenge-${room}` }), h('p', { class: 'hint' })];
  const buttons = [button('Accept', accept, 'primary'), button('Decline', () => decline(room)), button('Block', () => block(player, room), 'quiet')];
  // When a row goes, the next one's buttons come under the pointer, and must count as new.
  for (const each of buttons) each.dataset.meaning = room;
  const element = h('div', { class: 'options', role: 'group', 'aria-labelledby': who.id }, h('div', {}, who, terms), h('div', { class: 'row even' }, ...buttons));

  function accept() {
    save('accepting', room, 'sessionStorage');
    location.assign(`/r/${room}`);
  }

  return (/** @type {Challenge} */ { from, state }) => {
    const first = state.first ? { guest: 'You go first', random: 'Seats are drawn by lot' }[/** @type {string} */ (state.first)] : 'They go first';
    const isMissed = !state.patient && !state.players[0]?.connected;
    setText(who, h('b', {}, ...markedName(shownName(from.name), state.bots?.[0])), ' challenges you');
    setText(terms, [describeClock(state.clock, state.days), describeTerms(state), first, isMissed && 'They are away now'].filter(Boolean).join(' · '));
    return element;
  };
}
