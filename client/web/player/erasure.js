import { button, h } from '../ui/dom.js';
import { forgetAll } from '../ui/storage.js';
import { erasePlayer } from './api.js';
import { askThenAct } from './confirm.js';

/**
 * Erase me, which asks first.
 * @param {() => void} erased Called once the server and this browser have both forgotten the player.
 */
export function eraseButton(erased) {
  async function act() {
    const answer = await erasePlayer();
    if (!answer.ok) return answer.message;
    forgetAll('localStorage');
    forgetAll('sessionStorage');
    erased();
    return null;
  }

  function ask() {
    const content = [
      h('p', {}, 'You resign the games that are in play. Your name becomes Guest in every game, your chat lines are deleted, and your record is gone on every device.'),
      h('p', {}, 'This browser forgets your key, name and settings. ', h('b', {}, 'It cannot be undone.')),
    ];
    askThenAct({ title: 'Erase you from this server?', content, yes: 'Yes, erase everything', no: 'Keep my games', destroys: true, act });
  }

  return button('Erase me', ask, 'danger');
}
