import { extraRules } from '../game/variants.js';
import { reportButton } from '../moderation/on-demand.js';
import { createInvitation } from '../online/invite.js';
import { findJoining } from '../online/joining.js';
import { createNoticeOffer } from '../push/offer.js';
import { h, mount, setChildren, setText } from '../ui/dom.js';
import { sleep } from '../ui/lifetime.js';
import { showNavigation } from '../ui/site.js';
import { createBoards } from './boards.js';
import { createBracket } from './bracket.js';
import { createCorrections } from './corrections.js';
import { createEntry } from './entry.js';
import { followWhole } from './fetching.js';
import { createHeading } from './heading.js';
import { createPodium } from './podium.js';
import { createResults } from './results.js';
import { createStandings } from './standings.js';
import { finishText } from './status.js';
import { scoringText } from './wording.js';
/** @import { EventView } from '../wire.js' */
/** @import { Controls } from './controls.js' */
/** @import { EventSession } from './session.js' */

const BOARDS = 2;
/** An entrant who comes back is offered notices only after this long. */
const QUIET_MS = 15_000;

/**
 * An event's own page, for visitors, for entrants between their games and for the organiser.
 * @param {EventSession} eventSession
 * @param {Controls} controls
 * @param {() => void} redraw
 */
export function createHall(eventSession, controls, redraw) {
  const { signal, code } = eventSession;
  const heading = createHeading(eventSession);
  const entry = createEntry(eventSession);
  const joining = findJoining(signal, `/e/${code}`, redraw);
  const invitation = createInvitation({ label: 'Event link', code: 'code' });
  const inviteCard = h('section', { class: 'card invitation', 'aria-label': 'Invite people' });
  const podium = createPodium();
  const finish = h('p', { class: 'advice' });
  const whole = followWhole(eventSession, redraw);
  const standings = createStandings(whole, redraw);
  const bracket = createBracket(whole, redraw);
  const corrections = createCorrections(eventSession, redraw);
  const results = createResults(eventSession, whole, redraw);
  const boards = createBoards(eventSession, BOARDS, (hasNewCount) => hasNewCount && redraw());
  const calendar = h('a', { class: 'button', href: `/api/events/${code}/calendar.ics`, download: true }, 'Add to my calendar');
  const current = h('a', { class: 'button primary' }, 'Go to the current event');
  const season = h('a', { class: 'button', href: `/e/${code}?series` }, "The season's table");
  const live = h('section', { class: 'live', 'aria-label': 'The top games' }, boards.element);
  const projector = h('a', { class: 'button', target: '_blank' }, 'Open the projector view');
  const report = reportButton({ event: code });
  const rules = h('p', { class: 'hint aside' });
  const variant = h('p', { class: 'hint aside' });
  const [side, centre, foot] = ['side', 'centre', 'foot'].map((name) => h('div', { class: `stack hall-${name}` }));
  const head = h('div', { class: 'hall-head' }, heading.title, heading.terms, heading.progress);
  const element = h('div', { class: 'hall' });
  /** With room to spare, a visitor's screen may be one that others look at. */
  const isWide = matchMedia('(min-width: 900px)');
  const notices = createNoticeOffer(signal, redraw);
  let wasShown = false;
  let mayOffer = false;
  sleep(signal, QUIET_MS).then(() => {
    mayOffer = true;
    redraw();
  });
  isWide.addEventListener('change', redraw, { signal });
  document.addEventListener('close', catchFocus, { signal, capture: true });

  /** @param {EventView} view */
  function show(view) {
    const card = controls.show(view);
    const isOrganiser = Boolean(card);
    const isOver = view.status === 'over';
    const invites = view.entry_open && (isOrganiser || (!view.you && isWide.matches));
    const own = entry.show(view, isOrganiser);
    const invite = invites && showInvite();
    mayOffer ||= eventSession.isEntering || Boolean(view.starts_at);
    const offer = mayOffer && view.you && view.status === 'waiting' && notices.show('the event starts');
    heading.show(view);
    setText(variant, !isOver && extraRules(view).join(' '));
    setText(finish, ...finishText(view));
    setText(rules, scoringText(view));
    // The first event's link leads on to the current one.
    current.href = `/e/${view.series}`;
    projector.href = `/e/${code}?projector${isOver && view.next ? '&stay' : ''}`;
    const date = Boolean(view.starts_in_ms) && calendar;
    // An entrant who left this page would not be taken to their next game.
    const isNeeded = view.status === 'running' && view.you && view.you.waiting !== 'end';
    const links = [Boolean(isOver && view.next) && current, Boolean(view.series) && !isNeeded && season];
    setChildren(side, isOrganiser ? [view.you && own, offer, card, ...links, invite, projector, !view.you && own, date] : [own, date, offer, ...links, Boolean(variant.textContent) && variant, invite]);
    setChildren(centre, [podium.show(view), Boolean(finish.textContent) && finish, corrections.show(view), bracket.show(view), standings.show(view, isOrganiser ? controls.askToRemove : null)]);
    setChildren(foot, [results.show(view, isOver || isOrganiser), rules, view.you && !isOver && entry.otherDevice, !isOrganiser && !view.you && projector, report]);
    setChildren(element, [head, side, centre, !isOver && boards.count() > 0 && live, foot]);
    // An entrant who followed a board's link would not be here when their own game starts.
    live.inert = Boolean(view.you);
    if (!element.isConnected) appear();
    bracket.scrollToPresent();
  }

  function appear() {
    showNavigation();
    mount(element);
    if (wasShown) entry.status.focus({ preventScroll: true });
    wasShown = true;
    scrollTo(0, 0);
  }

  /** What a dialog has done may have taken away the button that opened it. */
  function catchFocus() {
    if (element.isConnected && document.activeElement?.matches('body, dialog:not([open]) *')) entry.status.focus({ preventScroll: true });
  }

  function showInvite() {
    invitation.show(joining());
    setChildren(inviteCard, [invitation.link, invitation.ways, joining().warning]);
    return inviteCard;
  }

  /** @param {EventView | null} view */
  function follow(view) {
    boards.follow(view?.status === 'running' ? view : null);
  }

  return { show, follow };
}
