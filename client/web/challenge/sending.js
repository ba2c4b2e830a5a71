// Challenge: the button, and the dialog that makes the room.
import { markedName, shownName } from '../game/names.js';
import { rulesOf } from '../game/variants.js';
import { Connection } from '../online/connection.js';
import { keepToken, newToken, savedName } from '../online/memory.js';
import { sayHello } from '../player/key.js';
import { createRatedChoice } from '../rating/marks.js';
import { createClockPicker } from '../start/clock-picker.js';
import { createFirstPicker, createRulesPicker } from '../start/rules-picker.js';
import { askThenAct } from '../ui/confirm.js';
import { button, h, setText } from '../ui/dom.js';
import { setDaysInForce, setRulesInForce } from '../ui/help.js';
import { partOf } from '../ui/lifetime.js';
import { noteSent } from './sent.js';
/** @import { ErrorReply, Opponent, Request, Settings } from '../wire.js' */

/** @typedef {Pick<Opponent, 'player' | 'name' | 'bot' | 'settings'>} Target */

const NOT_ALLOWED = 'This player can no longer be challenged: the server has no finished game between you. Send them an invite link instead.';

/**
 * @param {Target} target
 * @param {Settings} [onShow] Those of the game that the page shows, which How to play goes back to explaining.
 */
export function challengeButton(target, onShow = {}) {
  return button('Challenge', () => openChallenge(target, onShow));
}

/**
 * @param {Target} target
 * @param {Settings} onShow
 */
function openChallenge({ player, name, bot, settings }, onShow) {
  const { clock: control, days } = settings ?? {};
  // A finished game's clock also has its last reading.
  const clock = createClockPicker({ clock: control && { initial_s: control.initial_s, increment_s: control.increment_s }, days });
  const rules = createRulesPicker();
  const rated = createRatedChoice(!bot && settings?.rated);
  const first = createFirstPicker('Your opponent');
  const delay = h('p', { class: 'error', 'aria-live': 'polite' });
  const life = new AbortController();
  rules.choose(rulesOf(settings ?? {}));
  const content = [
    h('p', {}, 'Only ', h('b', {}, ...markedName(shownName(name), bot)), ' can accept it. It waits on their start page.'),
    h('div', { class: 'options' }, h('div', { class: 'row' }, clock.preset, rules.preset), clock.details, rules.details, first.element, !bot && rated.element),
  ];
  const dialog = askThenAct({ title: 'A challenge', content, yes: 'Send the challenge', no: 'Cancel', act });
  dialog.addEventListener('close', () => {
    life.abort();
    setRulesInForce(rulesOf(onShow));
    setDaysInForce(onShow.days);
  });

  async function act() {
    const [pace, token] = [clock.value(), newToken()];
    const terms = { ...pace, patient: !pace.clock, rules: rules.value(), rated: rated.value(), first: first.value() };
    const made = await create(life.signal, { type: 'create', name: savedName(), opponent: player, new_token: token, ...terms }, showDelay);
    delay.remove();
    if (typeof made !== 'string') return made.code === 'not_allowed' ? NOT_ALLOWED : made.message;
    keepToken(made, token);
    noteSent({ room: made, opponent: player });
    location.assign(`/r/${made}`);
  }

  /** @param {string} [refused] */
  function showDelay(refused) {
    content[1].after(delay);
    setText(delay, refused ?? 'No connection. The challenge is sent once the server answers.');
  }
}

/**
 * Asks on one socket after another. The token makes each repeat find the same room.
 * @param {AbortSignal} signal
 * @param {Request} request
 * @param {(refused?: string) => void} lost
 * @returns {Promise<string | ErrorReply>} The room's code, or why there is none.
 */
function create(signal, request, lost) {
  const life = partOf(signal);
  const connection = new Connection(life.signal);
  return new Promise((settle) => {
    let room = '';
    async function opened() {
      sayHello(connection);
      const { done, refusal } = await connection.request(request);
      if (refusal?.code === 'unavailable') return connection.replace(refusal);
      if (!done && !refusal) return;
      life.abort();
      settle(refusal ?? room);
    }
    connection.listen(life.signal, { opened, lost, received: (message) => message.type === 'joined' && (room = message.room) });
  });
}
