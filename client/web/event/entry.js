// The reader's own part in an event: the way in and, once they are in, where they stand.
import { isRestricted } from '../moderation/restriction.js';
import { createNameField } from '../online/name-field.js';
import { privateLinkButton } from '../player/private-link.js';
import { h, setChildren, setText } from '../ui/dom.js';
import { createForm, errorLine } from '../ui/forms.js';
import { repeat } from '../ui/lifetime.js';
import { TICK_MS } from './heading.js';
import { entrantName } from './names.js';
import { createPauseButton, createRenameButton, createWithdrawButton } from './own-buttons.js';
import { matchText, stageText, waitingText } from './status.js';
import { ordinal, restText } from './wording.js';
/** @import { EventView } from '../wire.js' */
/** @import { EventSession } from './session.js' */

/** @param {EventSession} eventSession */
export function createEntry(eventSession) {
  const status = h('p', { class: 'stage-line', role: 'status', tabindex: -1 });
  const problem = errorLine();
  const nameField = createNameField(eventSession.signal);
  const generated = h('p', { class: 'hint' }, 'You will be given a name.');
  const stakes = h('p', { class: 'hint' });
  const enter = h('button');
  const form = createForm(null, () => eventSession.enter());
  const name = h('h2', { class: 'name' });
  const [rank, rankOf, points, unit] = [h('b'), h('span'), h('b'), h('span')];
  const figures = h('div', { class: 'figures' }, h('p', {}, rank, ' ', rankOf), h('p', {}, points, ' ', unit));
  const hint = h('p', { class: 'hint' });
  const match = h('p', { class: 'own-match' });
  const pause = createPauseButton(eventSession, 'Pause');
  const changes = [createRenameButton(eventSession), createWithdrawButton(eventSession, 'Withdraw')];
  const changesRow = h('div', { class: 'row even' });
  const element = h('section', { class: 'card entry', 'aria-label': 'You' });
  repeat(eventSession.signal, TICK_MS, tick);

  /**
   * @param {EventView} view
   * @param {boolean} isOrganiser Their main button is another.
   */
  function show(view, isOrganiser) {
    const { you } = view;
    if (you) {
      setText(name, ...entrantName(you));
      setText(rank, ordinal(you.rank));
      setText(rankOf, `of ${view.entrants.toLocaleString('en')}`);
      setText(points, you.points.toLocaleString('en'));
      setText(unit, you.points === 1 ? 'point' : 'points');
      setText(status, eventSession.isPauseUnsent ? `You ${eventSession.isPaused ? 'pause' : 'resume'} once the server answers.` : waitingText(view, you, eventSession.isPaused));
      tick();
      const isOn = view.status !== 'over' && you.waiting !== 'end';
      // In a knock-out, points place nobody.
      const hasFigures = view.status !== 'waiting' && view.format !== 'knockout';
      setText(match, ...matchText(view));
      setChildren(changesRow, changes.map((each) => each.show()), status);
      setChildren(element, [name, hasFigures && figures, Boolean(match.textContent) && match, status, isOn && hint, pause.show(), changesRow.hasChildNodes() && changesRow], status);
    } else {
      const isOpen = Boolean(view.entry_open);
      const isLate = !isOpen && view.status === 'running' && !view.finishing;
      const stage = view.status === 'waiting' ? ['Entry is open. ', Boolean(view.starts_at) && stageText(view)[0]] : stageText(view);
      setText(status, ...stage, isLate && ' Entry has closed, but you can watch.');
      setText(problem, eventSession.problem);
      setText(enter, eventSession.isEntering ? 'One moment…' : isOrganiser ? 'Enter as a player too' : 'Enter the event');
      enter.className = isOrganiser ? '' : 'primary';
      setText(stakes, view.standings[0]?.bot ? 'This rated event is for bots.' : 'This event is rated: its games move your rating.');
      setChildren(form, [view.names === 'generated' || isRestricted() ? generated : nameField, view.rated && stakes, enter]);
      setChildren(element, [status, Boolean(eventSession.problem) && problem, isOpen && !eventSession.isBarred && form], status);
    }
    return element;
  }

  function tick() {
    if (eventSession.isPaused) setText(hint, 'Missing a first move pauses you too.');
    else if (eventSession.view?.starts_in_ms && !eventSession.view.held) setText(hint, 'Have this page open by then. Your game will appear by itself.');
    else setText(hint, (eventSession.reading && restText(eventSession.reading)) || 'Keep this page open. Your game will appear by itself.');
  }

  return { show, status, otherDevice: privateLinkButton('quiet', { event: eventSession.code }) };
}
