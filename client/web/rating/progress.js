import { counted } from '../game/wording.js';
import { keepAsking } from '../ui/background.js';
import { lineChart } from '../ui/chart.js';
import { h, setChildren } from '../ui/dom.js';
import { partOf } from '../ui/lifetime.js';
import { fetchCareers, ladderName, ladderQuery, placeText } from './careers.js';
import { ratingText } from './marks.js';
/** @import { Career, Overview } from '../wire.js' */

/**
 * The card that draws each of the player's ratings over time. Someone who has none gets no card.
 * @param {AbortSignal} signal
 */
export function createRatings(signal) {
  const title = h('h2', {}, 'Your ratings');
  const loading = h('p', { class: 'hint' }, 'Loading your ratings…');
  const leaders = h('a', { class: 'button', href: '/leaders' }, 'Leaderboards');
  const element = h('section', { class: 'card' });
  let asking = partOf(signal);
  let drawnFor = '';

  /** @param {Overview} overview */
  function show({ player, ratings = [] }) {
    const standing = JSON.stringify([player, ratings.map(({ rating, games }) => [rating, games])]);
    if (!ratings.length) return null;
    if (standing === drawnFor) return element;
    drawnFor = standing;
    asking.abort();
    asking = partOf(signal);
    if (!element.querySelector('.career')) setChildren(element, [title, loading, leaders]);
    draw();
    return element;
  }

  async function draw() {
    const answer = await keepAsking(asking.signal, fetchCareers);
    if (answer.ok) setChildren(element, [title, ...answer.body.ratings.map((each) => careerPart(each, Boolean(answer.body.listed_as))), leaders]);
    else drawnFor = '';
  }

  return { show };
}

/**
 * @param {Career} career
 * @param {boolean} isListed
 */
function careerPart(career, isListed) {
  const name = ladderName(career);
  const points = career.history.map(({ at, rating }) => ({ at: Date.parse(at), value: rating }));
  return h(
    'div',
    { class: 'career' },
    h('div', { class: 'head' }, h('a', { class: 'button quiet', href: `/leaders${ladderQuery(career)}` }, name), h('p', {}, h('b', {}, ratingText(career)), ` after ${counted(career.games, 'game')}`)),
    points.length > 1 && lineChart({ label: `Your rating on ${name}`, points, format: String }),
    h('p', { class: 'hint' }, placeText(career, isListed)),
  );
}
