// What an entrant can do about their own entry. Each button's `show` gives it only while it applies.
import { isRestricted } from '../moderation/restriction.js';
import { saveName } from '../online/memory.js';
import { createNameInput } from '../online/name-field.js';
import { askThenAct } from '../ui/confirm.js';
import { button, field, h, setText } from '../ui/dom.js';
/** @import { EventView } from '../wire.js' */
/** @import { EventSession } from './session.js' */

/**
 * @param {EventSession} eventSession
 * @param {string} pauseText
 */
export function createPauseButton(eventSession, pauseText) {
  const element = button('', () => eventSession.pause(!eventSession.isPaused));

  function show() {
    const { view, isPaused } = eventSession;
    setText(element, isPaused ? 'Resume' : pauseText);
    element.className = isPaused ? 'primary' : '';
    return Boolean(view?.you && !view.you.withdrawn && view.format === 'arena' && view.entry_open && (view.status === 'running' || isPaused)) && element;
  }

  return { show };
}

/** @param {EventSession} eventSession */
export function createRenameButton(eventSession) {
  const element = button('Correct my name', ask, 'quiet');

  function ask() {
    const input = createNameInput(eventSession.view?.you?.name ?? '');

    async function act() {
      if (eventSession.view?.status !== 'waiting') return 'The event has started, so only its organiser can correct a name now.';
      const name = input.value.trim();
      const reason = await eventSession.rename(name || 'Guest');
      if (!reason) saveName(name);
      return reason;
    }

    askThenAct({ title: 'Correct your name', content: [field('Your name', input)], yes: 'Save', no: 'Cancel', act });
    input.focus();
    input.select();
  }

  return { show: () => eventSession.view?.status === 'waiting' && eventSession.view.names === 'typed' && !isRestricted() && element };
}

/**
 * @param {EventSession} eventSession
 * @param {string} text
 */
export function createWithdrawButton(eventSession, text) {
  const element = button(text, ask, 'quiet');

  function ask() {
    let asked = eventSession.view;
    const text = h('p', {}, asked && withdrawalText(asked));

    async function act() {
      const { view } = eventSession;
      if (!view || view.status === asked?.status) return eventSession.withdraw();
      setText(text, withdrawalText((asked = view)));
      return 'The event has moved on. Read what a withdrawal means now, and then say yes again.';
    }

    askThenAct({ title: 'Withdraw from the event?', content: [text], yes: 'Yes, withdraw', no: 'Stay in', destroys: true, act });
  }

  function show() {
    const { status, finishing, you } = eventSession.view ?? {};
    return Boolean(you && status !== 'over' && !finishing && !you.withdrawn && you.waiting !== 'end') && element;
  }

  return { show };
}

/**
 * What a withdrawal means now, in words that suit the entrant and the organiser alike.
 * @param {EventView} view
 */
export function withdrawalText({ status, format }) {
  if (status === 'waiting') return 'The entry goes from the list. It can be made again while entry is open.';
  const annulled = format === 'round_robin' ? ' Before half of their games are played, none of them counts for anybody.' : '';
  return `Whoever withdraws keeps their row, loses a game that is in play, and cannot come back. Nobody waits for them.${annulled}`;
}
