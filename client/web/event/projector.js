import { counted } from '../game/wording.js';
import { findJoining } from '../online/joining.js';
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { createBoards } from './boards.js';
import { isOpenForEntry } from './entry.js';
import { createHeading } from './heading.js';
import { createPodium } from './podium.js';
import { activityOf } from './standings.js';
import { entrantName, stageText } from './wording.js';
/** @import { EventView } from '../wire.js' */
/** @import { Attendance } from './attendance.js' */
/** @import { Joining } from '../online/joining.js' */

const BOARDS = 4;
/** The list is one column up to `LONGEST_SINGLE` names and then two, with room for a whole class. */
const LONGEST_SINGLE = 10;
const FEWEST_ROWS = 8;
const MOST_NAMES = 32;

/**
 * The event for a room to look at. It is laid out like a slide, which scales to the window and never scrolls.
 * @param {Attendance} attendance
 * @param {() => void} redraw
 */
export function createProjector(attendance, redraw) {
  const joining = findJoining(attendance.signal, `/e/${attendance.code}`, redraw);
  const heading = createHeading(attendance);
  const head = h('div', { class: 'slide-head' }, h('div', {}, heading.title, heading.terms), heading.progress);
  const list = h('ol', { class: 'roll' });
  const podium = createPodium();
  const boards = createBoards(attendance, BOARDS, redraw);
  const [address, code, steps] = [h('b'), h('p', { class: 'code' }), h('div')];
  const instruction = h('p', {}, 'Scan this, or enter the code at ', address);
  const invitation = h('div', { class: 'welcome' });
  const between = h('p', { class: 'between' });
  const stage = h('div', { class: 'slide-stage' });
  const status = h('p', { role: 'status' });
  const late = h('p', { class: 'late' });
  const fullScreen = document.fullscreenEnabled && button('Full screen', () => document.documentElement.requestFullscreen().catch(() => {}), 'quiet');
  const foot = h('div', { class: 'slide-foot' });
  const element = h('div', { class: 'slide' }, head, stage, list, foot);

  /** @param {EventView} view */
  function show(view) {
    const ways = joining();
    const isWaiting = view.status === 'waiting';
    const part = view.entrants > MOST_NAMES ? `${isWaiting ? 'First' : 'Top'} ${MOST_NAMES} of ` : '';
    heading.show(view, `${part}${counted(view.entrants, 'entrant')} · `);
    setText(status, ...stageText(view));
    setText(late, 'Join at ', h('b', {}, new URL(ways.url).host), ' with the code ', h('b', {}, ways.code));
    showNames(view);
    const feature = featureOf(view, ways);
    setChildren(stage, [feature]);
    setChildren(foot, [status, isOpenForEntry(view) && feature !== invitation && late, fullScreen]);
    element.dataset.status = view.status;
    if (!element.isConnected) mount(element);
  }

  /**
   * @param {EventView} view
   * @param {Joining} ways
   */
  function featureOf(view, ways) {
    if (view.status === 'over') return podium.show(view);
    if (boards.count()) return boards.element;
    if (!isOpenForEntry(view)) {
      setText(between, view.playing ? 'The games are about to appear.' : 'The next games start in a moment.');
      return between;
    }
    setText(address, new URL(ways.url).host);
    setText(code, ways.code);
    setChildren(steps, [instruction, code, ways.warning]);
    setChildren(invitation, [ways.qr, steps]);
    return invitation;
  }

  /** @param {EventView} view */
  function showNames({ standings, status }) {
    const rows = standings.slice(0, MOST_NAMES);
    const isScored = status !== 'waiting';
    const columns = rows.length > LONGEST_SINGLE ? 2 : 1;
    list.setAttribute('aria-label', isScored ? 'Standings' : 'Entrants');
    list.style.setProperty('--columns', String(columns));
    list.style.setProperty('--rows', String(Math.max(FEWEST_ROWS, Math.ceil(rows.length / columns))));
    list.replaceChildren(
      ...rows.map((row) =>
        h(
          'li',
          { 'data-activity': activityOf(row), 'data-rank': isScored && row.points > 0 && row.rank },
          isScored && h('span', { class: 'rank' }, String(row.rank)),
          h('span', { class: 'name' }, ...entrantName(row)),
          isScored && h('b', {}, row.points.toLocaleString('en')),
        ),
      ),
    );
  }

  return { show, boards };
}
