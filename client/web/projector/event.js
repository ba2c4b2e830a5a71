import { createBoards } from '../event/boards.js';
import { finalOf } from '../event/bracket-tree.js';
import { followCorrections } from '../event/corrections.js';
import { followWhole } from '../event/fetching.js';
import { TICK_MS, createHeading } from '../event/heading.js';
import { listNames } from '../event/names.js';
import { createPodium } from '../event/podium.js';
import { finishText, stageText } from '../event/status.js';
import { counted } from '../game/wording.js';
import { findJoining } from '../online/joining.js';
import { h, setChildren, setText } from '../ui/dom.js';
import { Timer, repeat } from '../ui/lifetime.js';
import { createFinal } from './final.js';
import { fitTexts } from './fit.js';
import { sheetsOf } from './lists.js';
import { TURN_MS, createSheets } from './sheets.js';
import { createSlide, createWelcome } from './slide.js';
import { waitText } from './waits.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { EventView } from '../wire.js' */

const BOARDS = 4;
const ARRIVALS = 3;
/** How long the last position of a final stays before the podium. */
const LAST_MOVE_MS = 5000;

/**
 * The event for a room to look at.
 * @param {import('../event/session.js').EventSession} eventSession
 * @param {() => void} update It also chooses the boards anew.
 * @param {() => void} redraw
 */
export function createProjector(eventSession, update, redraw) {
  const { signal, code } = eventSession;
  const joining = findJoining(signal, `/e/${code}`, redraw);
  const heading = createHeading(eventSession);
  const slide = createSlide(signal, [heading.title, heading.terms], heading.progress);
  const whole = followWhole(eventSession, redraw);
  const corrections = followCorrections(eventSession, redraw);
  const sheets = createSheets(signal, redraw);
  const [podium, final, welcome] = [createPodium(), createFinal(), createWelcome('Scan this, or enter the code at ')];
  const boards = createBoards(eventSession, BOARDS, (hasNewCount) => (hasNewCount ? redraw() : fitTexts(boards.element)));
  const [between, late] = [h('p', { class: 'between' }), h('p', { class: 'late' })];
  const [finish, why] = [h('div', { class: 'finish' }), h('p')];
  const season = h('a', { class: 'button quiet', href: `/e/${code}?series&projector` }, 'Season');
  const current = h('a', { class: 'button quiet' }, 'Current event');
  const lastMove = new Timer(signal);
  let wasRunning = false;
  /** What the second line says in turn, while nothing is waited for. @type {Child[][]} */
  let remarks = [];
  repeat(signal, TICK_MS, tick);

  /** @param {EventView | null} view */
  function follow(view) {
    if (wasRunning && view?.status === 'over' && finalOf(view)?.winner) lastMove.set(LAST_MOVE_MS, update);
    wasRunning = view?.status === 'running';
    boards.follow(wasRunning || lastMove.isSet ? view : null);
  }

  /** @param {EventView} message */
  function show(message) {
    const [view, ways] = [whole(message), joining()];
    const isOver = view.status === 'over' && !lastMove.isSet;
    const lastMatch = !isOver && finalOf(view);
    heading.show(view, `${counted(view.entrants, 'entrant')} · `);
    setText(slide.status, ...stageText(view));
    setText(why, ...finishText(view));
    setChildren(finish, [podium.show(view), why.hasChildNodes() && why]);
    setText(late, 'Join at ', h('b', {}, new URL(ways.url).host), h('br'), ' with the code ', h('b', {}, ways.code));
    setText(between, view.held ? 'On hold' : view.playing ? 'The games are about to appear.' : `The next ${lastMatch ? 'game starts' : 'games start'} in a moment.`);
    remarks = view.status === 'waiting' ? [arrivalsText(view)] : correctionTexts(view, corrections(message));
    current.href = `/e/${view.series}?projector`;
    const feature = isOver ? finish : boards.count() ? boards.element : view.entry_open ? welcome.show(ways) : between;
    const extras = [Boolean(view.entry_open) && feature !== welcome.element && late, Boolean(view.series) && view.status !== 'running' && season, Boolean(isOver && view.next) && current];
    slide.element.classList.toggle('counting', !view.held && (view.status === 'running' || Boolean(view.starts_in_ms)));
    slide.show(lastMatch ? final.show(view, lastMatch, feature) : feature, !lastMatch && sheets.show(sheetsOf(view)), extras);
    tick();
  }

  function tick() {
    const waits = eventSession.reading ? waitText(eventSession.reading, [...boards.readings.values()]) : [];
    const before = slide.detail.textContent;
    setText(slide.detail, ...(waits.length ? waits : (remarks[Math.floor(performance.now() / TURN_MS) % remarks.length] ?? [])));
    if (slide.detail.textContent !== before) fitTexts(slide.words);
  }

  return { show, follow };
}

/**
 * Someone who has just entered sees it at once, whichever sheet is on show.
 * @param {EventView} view
 */
function arrivalsText({ standings }) {
  const newest = [...standings].sort((one, other) => other.entrant - one.entrant).slice(0, ARRIVALS);
  return standings.length > ARRIVALS ? ['Last to enter: ', ...listNames(newest, ARRIVALS), '.'] : [];
}

/**
 * @param {EventView} view
 * @param {Child[][]} lines
 */
function correctionTexts({ corrections }, lines) {
  if (corrections && !lines.length) return [[`The organiser has corrected ${counted(corrections, 'result')}.`]];
  return lines.map((line, index) => [`Correction${lines.length > 1 ? ` ${index + 1} of ${lines.length}` : ''} · `, ...line]);
}
