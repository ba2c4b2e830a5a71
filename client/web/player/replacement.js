import { button, h } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { replaceLink } from './changes.js';
import { askThenAct } from './confirm.js';

/** For a private link that someone else has seen. It asks first. */
export function replaceLinkButton() {
  async function act() {
    const answer = await replaceLink();
    if (!answer.ok) return answer.message;
    notify('The old link has stopped working. Open the new one on your other devices.');
  }

  function ask() {
    const content = [
      h('p', {}, 'Do this if someone else may have your private link, or you have lost a device. Your games and events stay yours on this device.'),
      h('p', {}, h('b', {}, 'Every other device and every saved copy of the link stops working,'), ' even in the middle of a game. You can then give your own devices the new link.'),
    ];
    askThenAct({ title: 'Replace your private link?', content, yes: 'Yes, replace it', no: 'Keep this link', destroys: true, act });
  }

  return button('Replace the private link', ask);
}
