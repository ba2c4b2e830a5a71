// The operator's page, once the token is known to be right.
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { repeat } from '../ui/lifetime.js';
import { showTrouble } from '../ui/notices.js';
import { askAsOperator, changes } from './api.js';
import { reportCard, restrictionRow, statusFigures } from './lists.js';
import { createSearch } from './search.js';
/** @import { Answer } from '../ui/api.js' */
/** @import { AdminStatus, Reports, Restrictions } from '../wire.js' */

const LOOK_EVERY_MS = 10_000;
const REPORTS_SHOWN = 20;

/**
 * @param {AbortSignal} signal
 * @param {() => void} signOut
 */
export function showDashboard(signal, signOut) {
  const status = h('section', { class: 'card' }, h('h2', {}, 'Loading…'));
  const [reportsTitle, restrictionsTitle] = ['Reports', 'Restrictions'].map((text) => h('h2', { tabindex: -1 }, text));
  const [reports, restrictions, restricted] = [h('section'), h('section'), h('ul', { class: 'card' })];
  const hint = (/** @type {string} */ text) => h('p', { class: 'hint' }, text);
  const [noReports, moreReports, nobody] = [hint('No report waits.'), hint(`These are the newest ${REPORTS_SHOWN}. Dismiss some to see the others.`), hint('Nobody is restricted.')];
  const search = createSearch();
  const [reportCards, restrictionRows] = [keptWhileSame(reportCard), keptWhileSame(restrictionRow)];
  let latest = 0;

  mount(h('div', { class: 'admin' }, h('div', { class: 'head' }, h('h1', {}, 'Admin'), button('Sign out', signOut, 'quiet')), status, reports, search.element, restrictions));
  const lookInView = () => document.hidden || look();
  changes.addEventListener('change', () => [look(), search.repeat()], { signal });
  document.addEventListener('visibilitychange', lookInView, { signal });
  repeat(signal, LOOK_EVERY_MS, lookInView);
  look();

  async function look() {
    const round = ++latest;
    /** @type {[Answer<AdminStatus>, Answer<Reports>, Answer<Restrictions>]} */
    const answers = await Promise.all([askAsOperator('/admin/status'), askAsOperator(`/admin/reports?limit=${REPORTS_SHOWN}`), askAsOperator('/admin/restrictions')]);
    if (signal.aborted || round !== latest) return;
    const [[health, waiting, inForce], failure] = [answers, answers.find((answer) => !answer.ok)];
    if (failure?.code === 'bad_token') return signOut();
    showTrouble(failure ? `${failure.message} Trying again…` : null);
    status.replaceChildren(...(health.ok ? statusFigures(health.body) : [h('h2', { class: 'danger' }, "The server's health is unknown")]));
    if (health.ok) setText(reportsTitle, health.body.reports ? `Reports (${health.body.reports})` : 'Reports');
    if (waiting.ok) setChildren(reports, [reportsTitle, ...reportCards(waiting.body.reports), !waiting.body.reports.length && noReports, Boolean(waiting.body.next) && moreReports], reportsTitle);
    if (!inForce.ok) return;
    setChildren(restricted, restrictionRows(inForce.body.restrictions), restrictionsTitle);
    setChildren(restrictions, [restrictionsTitle, restricted.hasChildNodes() ? restricted : nobody]);
  }
}

/**
 * Draws a list. An item that has not changed keeps its element, and so its focus and how far it is scrolled.
 * @template T
 * @param {(item: T) => Element} draw
 */
function keptWhileSame(draw) {
  /** @type {Map<string, Element>} */
  let drawn = new Map();
  return (/** @type {T[]} */ items) => {
    drawn = new Map(items.map((item) => [JSON.stringify(item), drawn.get(JSON.stringify(item)) ?? draw(item)]));
    return [...drawn.values()];
  };
}
