// The card of /me that says how often the player found a best move. The solver is fetched only when its button is pressed.
import { counted } from '../game/wording.js';
import { lineChart } from '../ui/chart.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { keptGames } from './checked-games.js';
/** @import { Check } from './checked-games.js' */

/** One game says little, so each point of the chart counts so many, up to its own. */
const GAMES_PER_POINT = 10;
const OFFER = 'The solver can check your latest finished games on the classic board, here in your browser.';

/** @param {AbortSignal} signal */
export function createAccuracy(signal) {
  const title = h('h2', { tabindex: -1 }, 'Your best moves');
  const figure = h('p');
  const legend = h('p', { class: 'hint' }, `Each point of the line counts your last ${GAMES_PER_POINT} games until then. A best move is one that no other beats.`);
  const note = h('p', { class: 'hint', 'aria-live': 'polite' });
  const check = button('Check my games', start);
  const practise = h('a', { class: 'button', href: '/puzzles?mistakes' }, 'Practise your mistakes');
  const actions = h('div', { class: 'row even' });
  const element = h('section', { class: 'card' });
  /** Null until it is asked for. @type {import('./review.js').Review | null} */
  let review = null;
  draw();
  // Games may have been checked on the page of the puzzles since.
  document.addEventListener('visibilitychange', draw, { signal });

  async function start() {
    follow({ isBusy: true, text: 'Loading the solver…' });
    const module = await import('./review.js').catch(() => null);
    if (module) module.reviewGames(signal, follow);
    else follow({ isBusy: false, text: 'The solver could not be loaded. Check your connection, and reload this page.' });
  }

  /** @param {import('./review.js').Review} news */
  function follow(news) {
    review = news;
    draw();
  }

  function draw() {
    const games = keptGames().flatMap(({ at, check }) => (check?.judged ? [{ at, ...check }] : [])).reverse();
    const { best, judged } = sumOf(games);
    const points = games.map(({ at }, index) => ({ at, value: shareOf(games.slice(Math.max(0, index + 1 - GAMES_PER_POINT), index + 1)) }));
    const has = games.length > 0;
    setText(figure, has && h('b', {}, percent(shareOf(games))), ` of your moves were best: ${best.toLocaleString('en')} of ${judged.toLocaleString('en')}, in ${counted(games.length, 'checked game')}.`);
    const done = has ? 'No game is left to check.' : 'None of your latest games has a move of yours on the classic board.';
    setText(note, review ? review.text || (!review.isBusy && done) : !has && OFFER);
    // A screen reader would otherwise count every game aloud.
    note.setAttribute('aria-busy', String(Boolean(review?.isBusy)));
    setText(check, has ? 'Check new games' : 'Check my games');
    setChildren(actions, [!review?.isBusy && check, games.some(({ mistakes }) => mistakes.length) && practise], title);
    const chart = has && lineChart({ label: 'Your share of best moves', points, format: percent });
    setChildren(element, [title, has && figure, chart, has && legend, note, review?.failure, actions], title);
  }

  /**
   * Nothing for someone who has no finished game.
   * @param {import('../wire.js').Overview} overview
   */
  function show({ record }) {
    return record.won + record.tied + record.lost > 0 && element;
  }

  return { show };
}

/** @param {Check[]} checks */
function sumOf(checks) {
  return checks.reduce((sum, { best, judged }) => ({ best: sum.best + best, judged: sum.judged + judged }), { best: 0, judged: 0 });
}

/** @param {Check[]} checks */
function shareOf(checks) {
  const { best, judged } = sumOf(checks);
  return best / judged;
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}
