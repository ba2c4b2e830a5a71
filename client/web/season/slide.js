import { findJoining } from '../online/joining.js';
import { nameSheets } from '../projector/name-list.js';
import { createSheets } from '../projector/sheets.js';
import { createSlide, createWelcome } from '../projector/slide.js';
import { h, isolated, setText } from '../ui/dom.js';
import { currentOf, memberNames, summaryText } from './members.js';
/** @import { Series, SeriesRow } from '../wire.js' */

/**
 * A season's table for the big screen, beside the QR code that leads to its current event.
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
export function createSeasonSlide(signal, redraw) {
  const title = h('h1', { class: 'title' });
  const slide = createSlide(signal, [title, h('p', { class: 'hint' }, 'Points add up over the events')], h('p', { class: 'progress' }, 'The season'));
  const sheets = createSheets(signal, redraw);
  const welcome = createWelcome('For the current event, scan this or enter the code at ');
  const current = h('a', { class: 'button quiet' }, 'Current event');
  /** @type {ReturnType<typeof findJoining> | undefined} */
  let joining;

  /** @param {Series} series */
  function show(series) {
    const nameOf = memberNames(series);
    const lineOf = (/** @type {SeriesRow} */ row) => ({ rank: row.rank, hasMedal: row.points > 0, name: nameOf(row), detail: String(row.events), figure: row.points.toLocaleString('en') });
    joining ??= findJoining(signal, `/e/${series.series}`, redraw);
    current.href = `/e/${series.series}?projector`;
    setText(title, isolated(currentOf(series).name));
    setText(slide.status, `${summaryText(series)}.`);
    slide.show(welcome.show(joining()), sheets.show(nameSheets(series.standings, lineOf, { title: "The season's table", legend: 'Events and points' })), [current]);
  }

  return { show };
}
