import { hearServerRules } from '../online/server-rules.js';
import { keepAsking } from '../ui/background.js';
import { button, h, isolated, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { partOf } from '../ui/lifetime.js';
import { fetchDevices, onDeviceChange, ownDeviceId, reviewDevice, turnOff } from './device.js';
import { turnOnButton } from './offer.js';
import { obstacle } from './support.js';
/** @import { Device } from '../wire.js' */

/**
 * The card on `/me` with the devices that get notices.
 * @param {AbortSignal} signal
 */
export function createDeviceList(signal) {
  const title = h('h2', {}, 'Notices');
  const hint = h('p', { class: 'hint' }, 'A device can tell you of your turn, a challenge or a deadline while no page of that game is open.');
  const list = h('ul', { class: 'managed', 'aria-label': 'Devices with notices' });
  const [why, problem] = [h('p', { class: 'hint' }), errorLine()];
  const turnOn = turnOnButton(report);
  const element = h('section', { class: 'card', tabindex: -1 }, title, hint);
  /** @type {Device[]} */
  let devices = [];
  let drawn = '';
  let asking = partOf(signal);
  onDeviceChange(signal, reload);
  document.addEventListener('visibilitychange', () => document.hidden || reviewDevice().then(reload), { signal });

  async function reload() {
    asking.abort();
    asking = partOf(signal);
    const [answer] = await Promise.all([keepAsking(asking.signal, fetchDevices), hearServerRules()]);
    if (answer.ok) devices = answer.body.devices;
    draw();
  }

  /** @param {string | null} reason */
  function report(reason) {
    setText(problem, reason !== obstacle() && reason);
    reload();
  }

  function draw() {
    const listed = JSON.stringify([devices, ownDeviceId()]);
    if (listed !== drawn) setChildren(list, devices.map(deviceRow), element);
    drawn = listed;
    setText(why, obstacle());
    const way = why.textContent ? why : !ownDeviceId() && turnOn;
    setChildren(element, [title, hint, devices.length > 0 && list, Boolean(problem.textContent) && problem, way], element);
  }

  /** @param {Device} device */
  function deviceRow({ id, label, added_at: addedAt }) {
    const since = new Date(addedAt).toLocaleDateString(undefined, { dateStyle: 'medium' });
    const facts = h('span', { class: 'hint' }, id === ownDeviceId() && 'This device · ', `Since ${since}`);
    const about = h('div', { id: `device-${id}` }, h('b', {}, isolated(label ?? 'A device')), ' ', facts);
    const off = button('Turn off', () => turnOff(id).then((answer) => report(answer.ok ? null : answer.message)));
    off.setAttribute('aria-describedby', about.id);
    off.dataset.meaning = id;
    return h('li', {}, about, off);
  }

  return { element, reload };
}
