// What an entrant can do about their own entry. Each button's `show` gives it only while it applies.
import { isRestricted } from '../moderation/standing.js';
import { saveName } from '../online/memory.js';
import { createNameInput } from '../online/name-field.js';
import { askThenAct } from '../player/confirm.js';
import { button, field, h, setText } from '../ui/dom.js';
/** @import { EventView } from '../wire.js' */
/** @import { Attendance } from './attendance.js' */

/**
 * @param {Attendance} attendance
 * @param {string} pauseText
 */
export function createPauseButton(attendance, pauseText) {
  const element = button('', () => attendance.pause(!attendance.isPaused));

  function show() {
    const { view, isPaused } = attendance;
    setText(element, isPaused ? 'Resume' : pauseText);
    element.className = isPaused ? 'primary' : '';
    return Boolean(view?.you && !view.you.withdrawn && view.format === 'arena' && view.entry_open && (view.status === 'running' || isPaused)) && element;
  }

  return { show };
}

/** @param {Attendance} attendance */
export function createRenameButton(attendance) {
  const element = button('Correct my name', ask, 'quiet');

  function ask() {
    const input = createNameInput(attendance.view?.you?.name ?? '');

    async function act() {
      if (attendance.view?.status !== 'waiting') return 'The event has started, so only its organiser can correct a name now.';
      const name = input.value.trim();
      const reason = await attendance.rename(name || 'Guest');
      if (!reason) saveName(name);
      return reason;
    }

    askThenAct({ title: 'Correct your name', content: [field('Your name', input)], yes: 'Save', no: 'Cancel', act });
    input.focus();
    input.select();
  }

  return { show: () => attendance.view?.status === 'waiting' && attendance.view.names === 'typed' && !isRestricted() && element };
}

/**
 * @param {Attendance} attendance
 * @param {string} text
 */
export function createWithdrawButton(attendance, text) {
  const element = button(text, ask, 'quiet');

  function ask() {
    let asked = attendance.view;
    const text = h('p', {}, asked && withdrawalText(asked));

    async function act() {
      const { view } = attendance;
      if (!view || view.status === asked?.status) return attendance.withdraw();
      setText(text, withdrawalText((asked = view)));
      return 'The event has moved on. Read what a withdrawal means now, and then say yes again.';
    }

    askThenAct({ title: 'Withdraw from the event?', content: [text], yes: 'Yes, withdraw', no: 'Stay in', destroys: true, act });
  }

  function show() {
    const { status, finishing, you } = attendance.view ?? {};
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
