import { createAnalyseLink } from '../game/links.js';
import { describeTerms } from '../game/variants.js';
import { describeDays } from '../game/wording.js';
import { ratingMark } from '../rating/marks.js';
import { ask } from '../ui/api.js';
import { button, h, setChildren, setText } from '../ui/dom.js';
import { errorLine } from '../ui/forms.js';
import { notify } from '../ui/notices.js';
import { fetchHistory } from './api.js';
import { playerKey } from './key.js';
import { withNotedGames } from './migration.js';
import { opponentOf, outcomeOf } from './results.js';
/** @import { History, PlayedGame } from '../wire.js' */

const GAMES_PER_PAGE = 20;

/** The card with the player's finished games, newest first. */
export function createHistory() {
  const title = h('h2', {}, 'Finished games');
  const list = h('ul', { class: 'results' });
  const none = h('p', { class: 'hint' }, 'None yet. Games against people and bots on this server will be listed here.');
  const problem = errorLine();
  const older = button('Show older games', showOlder);
  const csv = button('Download CSV', saveCsv);
  const head = h('div', { class: 'head' });
  const element = h('section', { class: 'card' });
  /** @type {History} */
  let loaded = { games: [], next: null };
  let round = 0;
  draw();

  /**
   * @param {History} [soFar] Without it, the list starts again from the newest game.
   * @returns {Promise<boolean>} Whether the page has arrived.
   */
  async function load(soFar) {
    const own = ++round;
    const answer = await fetchHistory(GAMES_PER_PAGE, { before: soFar?.next });
    const history = answer.ok && { games: [...(soFar?.games ?? []), ...answer.body.games], next: answer.body.next };
    const games = history && (await withNotedGames(history));
    if (own !== round) return false;
    if (history && games) {
      loaded = history;
      list.replaceChildren(...games.map(resultRow));
    }
    setText(problem, !answer.ok && answer.message);
    draw();
    return answer.ok;
  }

  async function showOlder() {
    const count = list.children.length;
    if (await load(loaded)) list.children[count]?.querySelector('a')?.focus({ preventScroll: true });
  }

  function draw() {
    const failed = Boolean(problem.textContent);
    setChildren(head, [title, loaded.games.length > 0 && csv]);
    setChildren(element, [head, list.children.length ? list : !failed && none, failed && problem, Boolean(loaded.next) && older]);
  }

  return { element, reload: () => load() };
}

/** @param {PlayedGame} played */
function resultRow(played) {
  const { room, game, seat, ended_at: endedAt } = played;
  const ended = new Date(endedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const outcome = outcomeOf(played);
  const rules = [describeTerms(played), played.days && describeDays(played.days)].filter(Boolean).join(' · ');
  const rating = played.ratings?.[seat - 1];
  const summary = h('p', { id: `game-${room}-${game}` }, h('b', { class: outcome.toLowerCase() }, outcome), ' against ', ...opponentOf(played));
  const links = [h('a', { class: 'button', href: `/r/${room}/${game}` }, 'Replay'), createAnalyseLink()(played, seat)];
  for (const link of links) link.setAttribute('aria-describedby', summary.id);
  return h('li', {}, h('div', {}, summary, h('time', { class: 'hint', datetime: endedAt }, ended), rules && h('p', { class: 'hint' }, rules, rating && ' · ', rating && ratingMark(rating))), h('div', { class: 'row' }, ...links));
}

/** A plain link could not send the key, other than in its address. */
async function saveCsv() {
  /** @type {import('../ui/api.js').Answer<Blob>} */
  const answer = await ask('/api/me/games.csv', { key: playerKey(), read: (response) => response.blob() });
  if (!answer.ok) return notify(answer.message);
  h('a', { href: URL.createObjectURL(answer.body), download: 'connect4-games.csv' }).click();
}
