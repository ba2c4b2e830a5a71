import { hearServerRules, serverPushKey } from '../online/server-rules.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { notify } from '../ui/notices.js';
import { onDeviceChange, ownDeviceId, turnDown, turnOn, wasTurnedDown } from './device.js';
import { DENIED, obstacle } from './support.js';

/**
 * The button that turns notices on.
 * @param {(problem: string | null) => void} ended
 */
export function turnOnButton(ended) {
  const LABEL = 'Turn on notices';
  const element = button(LABEL, async () => {
    if (element.textContent !== LABEL) return;
    setText(element, 'One moment…');
    const problem = await turnOn();
    setText(element, LABEL);
    if (!problem) notify('Notices are on for this device.');
    ended(problem);
  });
  return element;
}

/**
 * Offers notices, until the reader has said yes or no. After a no, only `/me` has them.
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
export function createNoticeOffer(signal, redraw) {
  const [text, problem] = [h('p'), errorLine()];
  const answers = h('div', { class: 'row even' }, turnOnButton(ended), button('No thanks', refuse, 'quiet'));
  const element = h('section', { class: 'card', 'aria-label': 'Notices on this device' });
  const why = h('p', { class: 'hint aside' });
  /** @type {Promise<void> | undefined} */
  let asking;
  onDeviceChange(signal, redraw);

  /** @param {string | null} reason */
  function ended(reason) {
    if (reason && wasTurnedDown()) notify(reason);
    setText(problem, reason);
    redraw();
  }

  function refuse() {
    turnDown();
    notify('You can turn notices on later, from your page.');
    redraw();
  }

  /** @param {string} occasion Such as "it is your turn". */
  function show(occasion) {
    asking ??= hearServerRules().then(() => void (signal.aborted || redraw()));
    const reason = obstacle();
    // Whoever has chosen against notices, the operator or the reader, needs no reminder of it.
    if (!serverPushKey() || reason === DENIED || ownDeviceId() || wasTurnedDown()) return false;
    setText(why, reason);
    setText(text, `Get a notice if ${occasion} while this page is closed?`);
    setChildren(element, [text, Boolean(problem.textContent) && problem, answers]);
    return reason ? why : element;
  }

  return { show };
}
