import { h, isolated, mount, setChildren, setText } from '../ui/dom.js';
import { showNavigation } from '../ui/site.js';
import { createBoards } from './boards.js';
import { createControls } from './controls.js';
import { createEntry, isOpenForEntry } from './entry.js';
import { createInvitation } from './invitation.js';
import { findJoining } from './joining.js';
import { createPodium } from './podium.js';
import { createResults } from './results.js';
import { createStandings } from './standings.js';
import { progressText, termsText } from './wording.js';
/** @import { EventView } from '../wire.js' */
/** @import { Attendance } from './attendance.js' */
/** @import { Office } from './office.js' */

const BOARDS = 2;

/**
 * An event's own page, for visitors, for entrants between their games and for the organiser.
 * @param {Attendance} attendance
 * @param {Office} office
 * @param {() => void} redraw
 */
export function createHall(attendance, office, redraw) {
  const { code } = attendance;
  // On a page with a board, an `h1` is the winner's alone.
  const title = h('div', { class: 'title', role: 'heading', 'aria-level': 1 });
  const terms = h('p', { class: 'hint' });
  const progress = h('p', { class: 'progress', role: 'timer' });
  const entry = createEntry(attendance);
  const controls = createControls(office);
  const joining = findJoining(code, redraw);
  const invitation = createInvitation();
  const podium = createPodium();
  const standings = createStandings(code, redraw);
  const results = createResults(code, redraw);
  const boards = createBoards(attendance.connection, BOARDS, redraw);
  const live = h('section', { class: 'live', 'aria-label': 'The top games' }, boards.element);
  const projector = h('a', { class: 'button', href: `/e/${code}?projector`, target: '_blank' }, 'Open the projector view');
  const rules = h('p', { class: 'hint aside' }, 'A win is 2 points and a tie is 1. With equal points, results against stronger opponents rank higher.');
  const [side, centre, foot] = ['side', 'centre', 'foot'].map((name) => h('div', { class: `stack hall-${name}` }));
  const head = h('div', { class: 'hall-head' }, title, terms, progress);
  const element = h('div', { class: 'hall' });
  /** With room to spare, a visitor's screen may be one that others look at. */
  const isWide = matchMedia('(min-width: 900px)');
  let wasShown = false;
  isWide.addEventListener('change', redraw);

  /** @param {EventView} view */
  function show(view) {
    const isOrganiser = office.isHeld;
    const isOver = view.status === 'over';
    const invites = isOpenForEntry(view) && (isOrganiser || (!view.you && isWide.matches));
    const own = entry.show(view, isOrganiser);
    const invite = invites && invitation.show(joining());
    setText(title, isolated(view.name));
    setText(terms, termsText(view));
    setChildren(side, isOrganiser ? [view.you && own, controls.show(view), invite, projector, !view.you && own] : [own, invite]);
    setChildren(centre, [podium.show(view), standings.show(view, isOrganiser ? controls.askToRemove : null)]);
    setChildren(foot, [results.show(view, isOver || isOrganiser), rules, view.you && !isOver && entry.otherDevice, !isOrganiser && !view.you && projector]);
    setChildren(element, [head, side, centre, !isOver && boards.count() > 0 && live, foot]);
    // An entrant who followed a board's link would not be here when their own game starts.
    live.inert = Boolean(view.you);
    tick();
    document.title = `${view.name} · Connect Four`;
    if (!element.isConnected) appear();
  }

  function appear() {
    showNavigation();
    mount(element);
    if (wasShown) entry.focus();
    wasShown = true;
    scrollTo(0, 0);
  }

  function tick() {
    if (attendance.view) setText(progress, progressText(attendance.view, attendance.elapsedMs));
    entry.tick();
  }

  return { show, tick, boards };
}
