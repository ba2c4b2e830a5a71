import { describeClock } from '../online/clocks.js';
import { createOthersWaiting } from '../online/others-waiting.js';
import { ask } from '../ui/api.js';
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { reportLimit } from '../ui/notices.js';
/** @import { Search } from './search.js' */

const TITLE = 'Looking for an opponent…';
const LOOK_EVERY_MS = 3000;
const LOADING_MS = 15_000;
const NOT_LOADED = 'The computer could not be loaded. Check your connection, or reload the page.';

/**
 * Makes a search the page's content. A game against the computer can take its place, under a banner.
 * @param {Search} search
 * @param {() => void} cancel
 */
export function showSearchScreen(search, cancel) {
  const others = createOthersWaiting((listing) => search.join(listing));
  const status = h('p', { class: 'status', role: 'status', tabindex: -1 }, TITLE);
  const [terms, company, delay] = [h('p'), h('p', { class: 'hint' }), h('p', { class: 'error', role: 'alert' })];
  const problem = h('p', { class: 'error', role: 'alert' });
  const warmUp = button('', playComputer, 'primary');
  const discs = h('div', { class: 'seeking' }, ...[1, 2, 1].map((seat) => h('div', { class: `disc seat-${seat}` })));
  const heading = h('h1', {}, 'Quick match');
  const cancelButton = button('Cancel', cancel);
  const card = h('div', { class: 'card' });
  const element = h('div', { class: 'search' });
  const bannerText = h('p');
  const banner = h('div', { class: 'card prompt' }, bannerText, button('Cancel', cancel));
  /** @type {{ close: () => void } | null} */
  let game = null;
  let loading = false;
  let closed = false;
  let timer = 0;

  draw();
  mount(element);
  document.title = `${TITLE} · Connect Four`;
  status.focus({ preventScroll: true });
  look();

  function draw() {
    const { clock } = search.wish;
    setText(terms, 'You will meet the next person who chooses ', h('b', {}, clock ? describeClock(clock) : 'no clock'), '.');
    setText(delay, search.delay && `${search.delay} The search goes on by itself.`);
    setText(bannerText, search.delay ?? TITLE);
    setText(warmUp, loading ? 'Loading the computer…' : 'Play the computer meanwhile');
    const problems = [delay, problem].filter((line) => line.textContent);
    setChildren(card, [heading, discs, status, terms, company, ...problems, warmUp, cancelButton]);
    setChildren(element, [card, others.show()]);
  }

  async function look() {
    /** @type {[import('../ui/api.js').Answer<import('../wire.js').ServerInfo>, unknown]} */
    const [answer] = await Promise.all([ask('/api/server'), search.state && others.refresh(() => search.state?.room)]);
    if (closed) return;
    reportLimit(answer);
    if (answer.ok) setText(company, describeCompany(answer.body.online - 1));
    draw();
    // The list must leave out the reader's own room, so it waits for that, and not for long.
    if (!game) timer = setTimeout(look, search.state ? LOOK_EVERY_MS : LOOK_EVERY_MS / 3);
  }

  async function playComputer() {
    if (loading) return;
    loading = true;
    setText(problem);
    draw();
    try {
      const showGame = await loadGame();
      if (!closed) game = showGame({ host: { banner, title: TITLE } });
    } catch (error) {
      setText(problem, error instanceof Error && error.message);
    }
    loading = false;
    draw();
  }

  /** @returns {boolean} Whether a game against the computer was on screen. */
  function close() {
    closed = true;
    clearTimeout(timer);
    game?.close();
    return Boolean(game);
  }

  return { draw, close };
}

/** If it rejects, the error's message is a sentence for the reader. */
async function loadGame() {
  /** @type {Promise<null>} */
  const tooLate = new Promise((resolve) => setTimeout(resolve, LOADING_MS, null));
  const module = await Promise.race([import('../computer/game.js').catch(() => null), tooLate]);
  if (!module) throw new Error(NOT_LOADED);
  return module.loadComputerGame();
}

/** @param {number} others */
function describeCompany(others) {
  if (others < 1) return 'Nobody else is here right now.';
  return others === 1 ? '1 other person is here.' : `${others.toLocaleString('en')} other people are here.`;
}
