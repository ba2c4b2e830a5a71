import { isBlank, shownName } from '../game/names.js';
import { counted } from '../game/wording.js';
import { noteKeyInUse, savedName } from '../online/memory.js';
import { createNameInput } from '../online/name-field.js';
import { namesAreTyped } from '../online/server-rules.js';
import { playerKey } from '../player/key.js';
import { ask } from '../ui/api.js';
import { field, h, isolated, setChildren, setText } from '../ui/dom.js';
import { createSlowForm } from '../ui/forms.js';
import { placeText } from './careers.js';
import { ratingText } from './marks.js';
/** @import { Career } from '../wire.js' */

/**
 * The card with the reader's place on one leaderboard, and their way onto all of them or off.
 * @param {() => Promise<void>} changed
 */
export function createOwnPlace(changed) {
  const title = h('h2', { tabindex: -1 }, 'Your place');
  const [standing, listing] = [h('p', { 'aria-live': 'polite' }), h('p', { class: 'hint' })];
  const name = createNameInput(savedName());
  const nameField = field('Your name', name);
  const [join, leave] = [h('button', { class: 'primary' }, 'Join the leaderboards'), h('button', {}, 'Leave the leaderboards')];
  const joining = createSlowForm('options', list, join, nameField, join);
  const leaving = createSlowForm('options', () => send('DELETE'), leave, leave);
  const element = h('section', { class: 'card' });

  async function list() {
    if (!namesAreTyped()) return send('PUT', { name: 'Guest' });
    return isBlank(name.value) ? 'Type the name that others are to see.' : send('PUT', { name: name.value });
  }

  /**
   * @param {string} method
   * @param {{ name: string }} [json]
   */
  async function send(method, json) {
    noteKeyInUse();
    const answer = await ask('/api/me/listing', { method, key: playerKey(), json });
    return answer.ok ? void (await changed()) : answer.message;
  }

  /**
   * @param {Career | undefined} career On the leaderboard that is on show.
   * @param {string | null | undefined} listedAs
   */
  function show(career, listedAs) {
    if (!namesAreTyped()) nameField.remove();
    if (career) setText(standing, 'Your rating is ', h('b', {}, ratingText(career)), `, after ${counted(career.games, 'game')}. `, placeText(career, Boolean(listedAs)));
    else setText(standing, 'You have no rating here. To get one, tick Rated as you start a game on this board.');
    if (listedAs) setText(listing, 'You have joined the leaderboards as ', h('b', {}, isolated(shownName(listedAs))), '.');
    else setText(listing, 'Nobody is listed unasked. If you join, anyone can see your name, ratings and numbers of games.');
    setChildren(element, [title, standing, listing, listedAs ? leaving : joining], title);
    return element;
  }

  return { show };
}
