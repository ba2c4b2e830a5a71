import { extraRules } from '../game/variants.js';
import { createInvitation } from '../online/invite.js';
import { findJoining } from '../online/joining.js';
import { createNoticeOffer } from '../push/offer.js';
import { h, mount, setChildren, setText } from '../ui/dom.js';
import { sleep } from '../ui/lifetime.js';
import { showNavigation } from '../ui/site.js';
import { createBoards } from './boards.js';
import { createControls } from './controls.js';
import { createEntry, isOpenForEntry } from './entry.js';
import { followEveryone } from './fetching.js';
import { createHeading } from './heading.js';
import { createPodium } from './podium.js';
import { createResults } from './results.js';
import { createStandings } from './standings.js';
/** @import { EventView } from '../wire.js' */
/** @import { Attendance } from './attendance.js' */
/** @import { Office } from './office.js' */

const BOARDS = 2;
/** An entrant who comes back is offered notices only after this long. */
const LULL_MS = 15_000;

/**
 * An event's own page, for visitors, for entrants between their games and for the organiser.
 * @param {Attendance} attendance
 * @param {Office} office
 * @param {() => void} redraw
 */
export function createHall(attendance, office, redraw) {
  const { signal, code } = attendance;
  const heading = createHeading(attendance);
  const entry = createEntry(attendance);
  const controls = createControls(office);
  const joining = findJoining(signal, `/e/${code}`, redraw);
  const invitation = createInvitation({ label: 'Event link', code: 'code' });
  const inviteCard = h('section', { class: 'card invitation', 'aria-label': 'Invite people' });
  const podium = createPodium();
  const everyone = followEveryone(attendance, redraw);
  const standings = createStandings(everyone, redraw);
  const results = createResults(attendance, everyone, redraw);
  const boards = createBoards(attendance, BOARDS, redraw);
  const live = h('section', { class: 'live', 'aria-label': 'The top games' }, boards.element);
  const projector = h('a', { class: 'button', href: `/e/${code}?projector`, target: '_blank' }, 'Open the projector view');
  const rules = h('p', { class: 'hint aside' }, 'A win is 2 points and a tie is 1. With equal points, results against stronger opponents rank higher.');
  const variant = h('p', { class: 'hint aside' });
  const [side, centre, foot] = ['side', 'centre', 'foot'].map((name) => h('div', { class: `stack hall-${name}` }));
  const head = h('div', { class: 'hall-head' }, heading.title, heading.terms, heading.progress);
  const element = h('div', { class: 'hall' });
  /** With room to spare, a visitor's screen may be one that others look at. */
  const isWide = matchMedia('(min-width: 900px)');
  const notices = createNoticeOffer(signal, redraw);
  let wasShown = false;
  let mayOffer = false;
  sleep(signal, LULL_MS).then(() => {
    mayOffer = true;
    redraw();
  });
  isWide.addEventListener('change', redraw, { signal });

  /** @param {EventView} view */
  function show(view) {
    const isOrganiser = office.isHeld;
    const isOver = view.status === 'over';
    const invites = isOpenForEntry(view) && (isOrganiser || (!view.you && isWide.matches));
    const own = entry.show(view, isOrganiser);
    const invite = invites && showInvite();
    mayOffer ||= attendance.isEntering;
    const offer = mayOffer && view.you && view.status === 'waiting' && notices.show('the event starts');
    heading.show(view);
    setText(variant, !isOver && extraRules(view).join(' '));
    setChildren(side, isOrganiser ? [view.you && own, controls.show(view), invite, projector, !view.you && own] : [own, offer, Boolean(variant.textContent) && variant, invite]);
    setChildren(centre, [podium.show(view), standings.show(view, isOrganiser ? controls.askToRemove : null)]);
    setChildren(foot, [results.show(view, isOver || isOrganiser), rules, view.you && !isOver && entry.otherDevice, !isOrganiser && !view.you && projector]);
    setChildren(element, [head, side, centre, !isOver && boards.count() > 0 && live, foot]);
    // An entrant who followed a board's link would not be here when their own game starts.
    live.inert = Boolean(view.you);
    if (!element.isConnected) appear();
  }

  function appear() {
    showNavigation();
    mount(element);
    if (wasShown) entry.status.focus({ preventScroll: true });
    wasShown = true;
    scrollTo(0, 0);
  }

  function showInvite() {
    invitation.show(joining());
    setChildren(inviteCard, [invitation.link, invitation.ways, joining().warning]);
    return inviteCard;
  }

  return { show, boards };
}
