import { describeTerms, rulesOf } from '../game/variants.js';
import { describeClock, describeLength } from '../online/clocks.js';
import { createOthersWaiting } from '../online/others-waiting.js';
import { askAside } from '../ui/background.js';
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { setRulesInForce } from '../ui/help.js';
import { sleep } from '../ui/lifetime.js';
import { recall, remember } from '../ui/storage.js';
import { setTitle } from '../ui/title.js';
/** @import { Search } from './search.js' */

const TITLE = 'Looking for an opponent…';
const LOOK_EVERY_MS = 3000;
const LOADING_MS = 15_000;
const NOT_LOADED = 'The computer could not be loaded. Check your connection, or reload the page.';

/**
 * Makes a search the page's content. A game against the computer can take its place, under a banner.
 * @param {AbortSignal} signal
 * @param {Search} search
 * @param {() => void} cancel
 * @returns {() => void} Draws it again.
 */
export function showSearchScreen(signal, search, cancel) {
  const others = createOthersWaiting(signal, (listing) => search.join(listing));
  const status = h('p', { class: 'status', role: 'status', tabindex: -1 }, TITLE);
  const [terms, company, apart, delay] = [h('p'), h('p', { class: 'hint' }), h('p', { class: 'error' }), errorLine()];
  const problem = errorLine();
  const warmUp = button('', playComputer, 'primary');
  const discs = h('div', { class: 'seeking' }, ...[1, 2, 1].map((seat) => h('div', { class: `disc seat-${seat}` })));
  const heading = h('h1', {}, 'Quick match');
  const cancelButton = button('Cancel', cancel);
  const card = h('div', { class: 'card' });
  const element = h('div', { class: 'search' });
  const bannerText = h('p');
  const banner = h('div', { class: 'card prompt' }, bannerText, button('Cancel', cancel));
  let isPlaying = false;
  let loading = false;

  draw();
  mount(element);
  setTitle(TITLE);
  status.focus({ preventScroll: true });
  look();
  if (recall('warmUp')) playComputer();
  return draw;

  function draw() {
    const { clock } = search.wish;
    const rules = describeTerms(search.wish);
    if (!isPlaying) setRulesInForce(rulesOf(search.wish));
    setText(terms, 'With someone who also chooses ', rules && h('b', {}, rules), rules && ' and ', h('b', {}, clock ? describeClock(clock) : 'no clock'), '.');
    const wait = search.apartMs > 0 && describeLength(Math.ceil(search.apartMs / 1000));
    setText(apart, wait && `Too many matches were walked out of from your network. For the next ${wait}, you are paired only with people on it. You can still join anyone who is listed here.`);
    setText(delay, search.delay && `${search.delay} The search goes on by itself.`);
    setText(bannerText, search.delay ?? (wait ? `Looking only on your network, for the next ${wait}…` : TITLE));
    setText(warmUp, loading ? 'Loading the computer…' : 'Play the computer meanwhile');
    const problems = [apart, delay, problem].filter((line) => line.textContent);
    setChildren(card, [heading, discs, status, terms, company, ...problems, warmUp, cancelButton]);
    setChildren(element, [card, others.show()]);
  }

  async function look() {
    /** @type {[import('../ui/api.js').Answer<import('../wire.js').ServerInfo>, unknown]} */
    const [answer] = await Promise.all([askAside(signal, '/api/server'), search.state && others.refresh(() => search.state?.room)]);
    setText(company, answer.ok && describeCompany(answer.body.online - 1));
    draw();
    // The list must leave out the reader's own room, so it waits for that, and not for long.
    if (!isPlaying) sleep(signal, search.state ? LOOK_EVERY_MS : LOOK_EVERY_MS / 3).then(look);
  }

  async function playComputer() {
    if (loading) return;
    loading = true;
    setText(problem);
    draw();
    try {
      const module = await Promise.race([import('../computer/game.js').catch(() => null), sleep(signal, LOADING_MS)]);
      if (!module) throw new Error(NOT_LOADED);
      await module.loadComputerGame(signal, {
        rules: rulesOf(search.wish),
        from: JSON.parse(recall('warmUp', '{}')),
        onChange: (saved) => remember('warmUp', JSON.stringify(saved)),
        host: { banner, title: TITLE },
      });
      isPlaying = true;
    } catch (error) {
      setText(problem, error instanceof Error && error.message);
    }
    loading = false;
    draw();
  }
}

/** @param {number} others */
function describeCompany(others) {
  if (others < 1) return 'Nobody else is here right now.';
  return others === 1 ? '1 other person is here.' : `${others.toLocaleString('en')} other people are here.`;
}
