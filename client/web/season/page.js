// A season's table. No message tells of a change in it, so the page asks again while it is in view.
import { keepAwake } from '../ui/awake.js';
import { ask } from '../ui/api.js';
import { h, mount } from '../ui/dom.js';
import { PAGE_LIFE, sleep } from '../ui/lifetime.js';
import { showTrouble } from '../ui/notices.js';
import { setTitle } from '../ui/title.js';
import { currentOf } from './members.js';
import { createSeasonSlide } from './slide.js';
import { createSeasonTable } from './table.js';
/** @import { Series } from '../wire.js' */

const ASK_EVERY_MS = 5000;

/**
 * @param {string} code Of any of its events.
 * @param {boolean} isProjector
 */
export async function openSeason(code, isProjector) {
  const page = (isProjector ? createSeasonSlide : createSeasonTable)(PAGE_LIFE, draw);
  /** @type {Series | undefined} */
  let series;
  setAddress(code);
  keepAwake(isProjector);
  for (;;) {
    // The first event's code leads to the season for as long as any event of it is left.
    /** @type {import('../ui/api.js').Answer<Series>} */
    const answer = series && document.hidden ? { ok: true, body: series } : await ask(`/api/events/${series?.series ?? code}/series`);
    if (!answer.ok && answer.missing) return showGone();
    showTrouble(answer.ok ? null : `${answer.message} Trying again…`);
    if (answer.ok && JSON.stringify(answer.body) !== JSON.stringify(series)) {
      series = answer.body;
      // A reload or a bookmark must outlast the event by which the reader came.
      setAddress(series.series);
      draw();
    }
    await sleep(PAGE_LIFE, (!answer.ok && answer.retry_after_ms) || ASK_EVERY_MS);
  }

  /** @param {string} event */
  function setAddress(event) {
    history.replaceState(history.state, '', `/e/${event}?series${isProjector ? '&projector' : ''}`);
  }

  function draw() {
    if (!series) return;
    setTitle(`${currentOf(series).name}: the season`);
    page.show(series);
  }

  function showGone() {
    series = undefined;
    keepAwake(false);
    showTrouble(null);
    const words = [h('h1', {}, 'This season has gone'), h('p', { role: 'status' }, 'Its events have been deleted, or have expired.')];
    mount(h('div', { class: 'message' }, ...words, h('a', { class: 'button primary', href: '/' }, 'Start a new game')));
  }
}
