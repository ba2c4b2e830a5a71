// The best players on each board, and the reader's own place.
import { hearServerRules } from '../online/server-rules.js';
import { fetchCareers, ladderName, ladderQuery } from '../rating/careers.js';
import { createLadderPicker } from '../rating/ladder-picker.js';
import { leaderTable } from '../rating/leader-table.js';
import { createOwnPlace } from '../rating/own-place.js';
import { ask } from '../ui/api.js';
import { keepAsking } from '../ui/background.js';
import { h, mount, setChildren } from '../ui/dom.js';
import { PAGE_LIFE, partOf } from '../ui/lifetime.js';
import { showTrouble } from '../ui/notices.js';
import { showNavigation } from '../ui/site.js';
/** @import { Answer } from '../ui/api.js' */
/** @import { Leader, Leaders } from '../wire.js' */

const RULE = 'The best 100 who have joined, are not provisional, and have met five opponents. A rating that was won from newcomers must first be borne out against others.';

const picker = createLadderPicker(choose);
const ownPlace = createOwnPlace(load);
const board = h('section', { class: 'card', 'aria-label': 'The leaderboard' });
const title = h('h1', {}, 'Leaderboards');
const page = h('div', { class: 'leaders' });
let loading = partOf(PAGE_LIFE);

showNavigation();
mount(page);
show(h('p', { class: 'hint' }, 'Loading…'));
load();
// This also covers a return from a game, by the Back button.
document.addEventListener('visibilitychange', () => document.hidden || load());

function choose() {
  history.replaceState(null, '', ladderQuery(picker.value()));
  show(h('p', { class: 'hint' }, 'Loading…'));
  load();
}

async function load() {
  loading.abort();
  loading = partOf(PAGE_LIFE);
  const ladder = picker.value();
  /** @type {() => Promise<Answer<Leaders>>} */
  const fetchLeaders = () => ask(`/api/leaders${ladderQuery(ladder)}`);
  const [top, own] = await Promise.all([insist(fetchLeaders), insist(fetchCareers), hearServerRules()]);
  showTrouble(null);
  if (!top.ok) return show(h('p', { class: 'error' }, top.message));
  const { ratings = [], listed_as: listedAs } = own.ok ? own.body : {};
  const career = ratings.find((each) => ladderQuery(each) === ladderQuery(ladder));
  const isReader = (/** @type {Leader} */ { rank, name }) => name === listedAs && rank === career?.rank;
  const { leaders } = top.body;
  const table = leaders.length ? leaderTable(ladderName(ladder), leaders, isReader) : h('p', {}, 'Nobody is ranked here yet.');
  show(table, own.ok && Boolean(career || !ladder.bot) && ownPlace.show(career, listedAs), Boolean(career));
}

/**
 * @template T
 * @param {() => Promise<Answer<T>>} attempt
 */
function insist(attempt) {
  return keepAsking(loading.signal, attempt, ({ message }) => showTrouble(`${message} Trying again…`));
}

/**
 * @param {Element} content
 * @param {Element | false} [place]
 * @param {boolean} [hasRating] Whoever has none has come to see the others.
 */
function show(content, place, hasRating) {
  setChildren(board, [content, h('p', { class: 'hint' }, RULE)]);
  setChildren(page, [title, picker.element, ...(hasRating ? [place, board] : [board, place])]);
}
