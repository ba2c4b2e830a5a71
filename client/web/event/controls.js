import { counted } from '../game/wording.js';
import { askThenAct } from '../player/confirm.js';
import { playerKey } from '../player/key.js';
import { showPrivateLink } from '../player/private-link.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { forgetEvent } from './memory.js';
import { entrantName } from './wording.js';
/** @import { EventRow, EventView } from '../wire.js' */
/** @import { Office } from './office.js' */

/**
 * The organiser's card. Whatever cannot be undone asks first.
 * @param {Office} office
 */
export function createControls(office) {
  const title = h('h2', { tabindex: -1 }, 'You are the organiser');
  const outlook = h('p', { class: 'hint' });
  const problem = errorLine();
  const start = button('Start the event', begin, 'primary');
  const end = button('End early', askToEnd);
  const more = h('div', { class: 'row even' }, button('Private link', showLink), button('Delete', askToDelete, 'danger'));
  const keep = h('p', { class: 'hint' }, 'Keep the private link. It lets you run this event from any device.');
  const element = h('section', { class: 'card' });
  /** @type {EventView | undefined} */
  let shown;

  /** @param {EventView} view */
  function show(view) {
    shown = view;
    const isWaiting = view.status === 'waiting';
    setText(outlook, outlookText(view));
    const failed = isWaiting && Boolean(problem.textContent) && problem;
    setChildren(element, [title, isWaiting && outlook, failed, isWaiting && start, view.status === 'running' && !view.finishing && end, more, isWaiting && keep], title);
    return element;
  }

  async function begin() {
    setText(problem);
    setText(problem, await office.order('POST', '/start'));
    if (shown) show(shown);
  }

  function showLink() {
    const runs = 'start, end and delete this event, and remove its entrants';
    // Only the device that has made the event has its token. Any other can offer only the player's own link.
    showPrivateLink(office.token ? `/e/${office.code}#organiser=${office.token}` : `/me#key=${playerKey()}&event=${office.code}`, {
      title: 'Your private link',
      allows: office.token ? runs : 'run this event, and also play as you, see your games and erase them',
      recovers: 'your place as the organiser if this browser forgets it',
    });
  }

  function askToEnd() {
    const content = [h('p', {}, 'No more games will start. Those in play are finished and count. The event cannot be started again.')];
    askThenAct({ title: 'End the event now?', content, yes: 'Yes, end it', no: 'Play on', destroys: true, act: () => office.order('POST', '/end') });
  }

  function askToDelete() {
    async function act() {
      const reason = await office.order('DELETE', '');
      if (!reason) forgetEvent(office.code);
      return reason;
    }

    const content = [h('p', {}, 'Its page and standings will be gone for everyone, so download the results first if you need them. ', h('b', {}, 'It cannot be undone.'))];
    askThenAct({ title: 'Delete this event?', content, yes: 'Yes, delete it', no: 'Keep it', destroys: true, act });
  }

  /** @param {EventRow} row */
  function askToRemove(row) {
    const games = shown?.status === 'running' && ' They lose a game that is in play.';
    const points = shown?.status !== 'waiting' && ' Their opponents keep the points that they have won.';
    const content = [h('p', {}, h('b', {}, ...entrantName(row)), ' will leave every list of this event, and cannot enter it again from the same browser.', games, points)];
    askThenAct({ title: 'Remove this entrant?', content, yes: 'Yes, remove', no: 'Keep them', destroys: true, act: () => office.order('DELETE', `/entrants/${row.entrant}`) });
  }

  return { show, askToRemove };
}

/**
 * What a start would mean now. A round robin grows fast, and cannot be entered late.
 * @param {EventView} view
 */
function outlookText({ format, entrants }) {
  if (format === 'arena') return 'Start when most are here. Latecomers can still enter.';
  if (entrants < 2) return 'A round robin needs two entrants or more. Entry closes at the start.';
  const rounds = 2 * (entrants % 2 ? entrants : entrants - 1);
  return `With ${counted(entrants, 'entrant')} there will be ${rounds} rounds. Entry closes at the start.`;
}
