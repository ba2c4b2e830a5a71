import { keepNoticesThrough } from '../push/device.js';
import { askThenAct } from '../ui/confirm.js';
import { button, h } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { replaceLink } from './changes.js';

/**
 * For a private link that someone else has seen. It asks first.
 * @param {() => unknown} replaced
 */
export function replaceLinkButton(replaced) {
  async function act() {
    const answer = await keepNoticesThrough(replaceLink);
    if (!answer.ok) return answer.message;
    notify('The old link has stopped working. Open the new one on your other devices.');
    replaced();
  }

  function ask() {
    const content = [
      h('p', {}, 'Do this if someone else may have your private link, or you have lost a device. Your games and events stay yours on this device.'),
      h('p', {}, h('b', {}, 'Every other device and every saved copy of the link stops working,'), ' even in the middle of a game. You can then give your own devices the new link.'),
      h('p', {}, 'Notices stop on those devices, until you turn them on there again. This device keeps them, if it has them.'),
    ];
    askThenAct({ title: 'Replace your private link?', content, yes: 'Yes, replace it', no: 'Keep this link', destroys: true, act });
  }

  return button('Replace the private link', ask);
}
