import { counted } from '../game/wording.js';
import { playerKey } from '../player/key.js';
import { showPrivateLink } from '../player/private-link.js';
import { askThenAct } from '../ui/confirm.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { askToRunAgain } from './again.js';
import { askToRemove, askToRename, askToWithdraw } from './entrant-dialogs.js';
import { forgetEvent } from './memory.js';
import { listNames } from './names.js';
import { askToOverride } from './override.js';
import { roundsOf } from './plan.js';
import { dateText } from './wording.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { EventRow, EventView } from '../wire.js' */
/** @import { Organiser } from './organiser.js' */

/** @typedef {ReturnType<typeof createControls>} Controls */

const MOST_NAMED = 5;

/**
 * The organiser's card, which the event's page and their own games share. Whatever cannot be undone asks first.
 * @param {Organiser} organiser
 */
export function createControls(organiser) {
  /** @type {EventView} */
  let shown;
  const title = h('h2', { tabindex: -1 }, 'You are the organiser');
  const outlook = h('p', { class: 'hint' });
  const problem = errorLine();
  const start = button('Start the event', begin, 'primary');
  const hold = button('', () => report(organiser.order('POST', shown.held ? '/resume' : '/hold')));
  const end = button('End early', askToEnd);
  const again = button('Run it again', () => askToRunAgain(organiser, shown));
  const override = button('Correct a result', () => askToOverride(organiser, shown));
  const rename = button('Correct a name', () => askToRename(organiser, shown));
  const withdraw = button('Withdraw an entrant', () => askToWithdraw(organiser, shown));
  const [course, mending] = [h('div', { class: 'row even' }), h('div', { class: 'row even' })];
  const more = h('div', { class: 'row even' }, button('Private link', showLink), button('Delete', askToDelete, 'danger'));
  const keep = h('p', { class: 'hint' }, 'Keep the private link. It lets you run this event from any device.');
  const element = h('section', { class: 'card' });

  /**
   * Gives nothing to anyone but the organiser.
   * @param {EventView} view
   */
  function show(view) {
    if (!organiser.isHeld) return null;
    // A refusal was of the event as it stood then.
    if (['status', 'entrants', 'held'].some((fact) => Reflect.get(view, fact) !== Reflect.get(shown ?? view, fact))) setText(problem);
    shown = view;
    const [isWaiting, isOver, isPairing] = [view.status === 'waiting', view.status === 'over', view.status === 'running' && !view.finishing];
    setText(outlook, ...(isWaiting ? [outlookText(view), botsText(view)] : []), ...(isWaiting || isPairing ? absenceText(view) : []));
    setText(hold, isWaiting ? `${view.held ? 'Release' : 'Hold'} the start` : view.held ? 'Resume the event' : 'Hold');
    hold.className = view.held && isPairing ? 'primary' : '';
    again.className = view.next ? '' : 'primary';
    setChildren(course, [isWaiting && start, (isPairing || (isWaiting && Boolean(view.starts_at || view.held))) && hold, isPairing && end, isOver && again], title);
    setChildren(mending, [view.games > view.playing && override, view.entrants > 0 && view.names === 'typed' && rename, view.entrants > 0 && !isOver && withdraw], title);
    const parts = [outlook, problem, course, mending].filter((part) => part.hasChildNodes());
    setChildren(element, [title, ...parts, more, isWaiting && keep], title);
    return element;
  }

  /** @param {Promise<string | null>} order */
  async function report(order) {
    setText(problem);
    setText(problem, await order);
    show(shown);
  }

  /** A hold would outlast the start, and nobody would get a game. */
  async function startNow() {
    const { held } = shown;
    return (await organiser.order('POST', '/start')) ?? (held ? organiser.order('POST', '/resume') : null);
  }

  async function begin() {
    // The socket's view may be a second behind the last to enter.
    /** @type {import('../ui/api.js').Answer<EventView> | false} */
    const fresh = shown.entrants < 2 && (await organiser.ask('GET', ''));
    if (document.querySelector('dialog')) return;
    const { format, entrants, starts_at: date, starts_in_ms: inMs } = fresh && fresh.ok ? fresh.body : shown;
    const isAlone = entrants < 2;
    // With too few, the server refuses any format but an arena, and says why.
    if (isAlone ? format !== 'arena' : !inMs) return report(startNow());
    const content = [
      isAlone && `${entrants ? 'Only one has' : 'Nobody has'} entered, and a game takes two. The arena's time would run while it waits for more.`,
      date && inMs && `It is announced for ${dateText(date)}. Some may not be here yet.`,
    ].flatMap((text) => (text ? [h('p', {}, text)] : []));
    askThenAct({ title: 'Start the event now?', content, yes: 'Yes, start it', no: 'Wait', act: startNow });
  }

  function showLink() {
    const runs = 'start, end and delete this event, correct its results and remove its entrants';
    // Only the device that has made the event has its token. Any other can offer only the player's own link.
    showPrivateLink(organiser.token ? `/e/${organiser.code}#organiser=${organiser.token}` : `/me#key=${playerKey()}&event=${organiser.code}`, {
      title: 'Your private link',
      allows: organiser.token ? runs : 'run this event, and also play as you, see your games and erase them',
      recovers: 'your place as the organiser if this browser forgets it',
    });
  }

  function askToEnd() {
    const content = [h('p', {}, 'No more games will start. Those in play are finished and count. The event cannot be started again: for a break, use Hold.')];
    askThenAct({ title: 'End the event now?', content, yes: 'Yes, end it', no: 'Play on', destroys: true, act: () => organiser.order('POST', '/end') });
  }

  function askToDelete() {
    async function act() {
      const reason = await organiser.order('DELETE', '');
      if (!reason) forgetEvent(organiser.code);
      return reason;
    }

    const games = shown.status === 'running' && 'Games in play go on as ordinary games and count for nothing, and no more will start. ';
    const season = Boolean(shown.series) && "Its points leave the season's table. ";
    const content = [h('p', {}, 'Its page and standings will be gone for everyone, so download the results first if you need them. ', games, season, h('b', {}, 'It cannot be undone.'))];
    askThenAct({ title: 'Delete this event?', content, yes: 'Yes, delete it', no: 'Keep it', destroys: true, act });
  }

  return { show, askToRemove: (/** @type {EventRow} */ row) => askToRemove(organiser, shown, row) };
}

/**
 * What a start would mean now.
 * @param {EventView} view
 */
function outlookText({ format, entrants, rounds }) {
  if (format === 'arena') return 'Start when most are here. Latecomers can still enter.';
  const closing = format === 'swiss' ? 'Latecomers can enter until half of the rounds have begun.' : 'Entry closes at the start.';
  if (entrants < 2) return `It needs two entrants or more. ${closing}`;
  return `With ${counted(entrants, 'entrant')} there will be ${counted(roundsOf(format, entrants, rounds ?? 0), 'round')}. ${closing}`;
}

/** @param {EventView} view */
function botsText({ standings, rules }) {
  const repeats = rules?.start !== 'balanced' && standings.filter((row) => row.bot).length >= 2;
  return repeats && ' Bots may play the same game every time. An event with balanced openings prevents that.';
}

/**
 * An arena pairs nobody who is away. Any other format waits for them.
 * @param {EventView} view
 * @returns {Child[]}
 */
function absenceText({ format, standings }) {
  const away = standings.filter((row) => row.absent && !row.withdrawn && !row.eliminated);
  if (format === 'arena' || !away.length) return [];
  return [' Not connected: ', ...listNames(away, MOST_NAMED), '. Withdraw anyone who has gone, so that no round waits for them.'];
}
