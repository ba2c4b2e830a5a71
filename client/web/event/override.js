import { askThenAct } from '../ui/confirm.js';
import { field, h, setText } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { entrantChoice, withAllRows } from './entrant-dialogs.js';
import { fetchGames } from './fetching.js';
import { plainText, rosterOf } from './names.js';
import { howText, pointsOf } from './scores.js';
import { roundName } from './wording.js';
/** @import { EventGame, EventView } from '../wire.js' */

/**
 * The organiser's dialog that settles a dispute: it finds a finished game by one of its players, and sets its points.
 * @param {import('./organiser.js').Organiser} organiser
 * @param {EventView} message
 */
export async function askToOverride(organiser, message) {
  const [answer, view] = [await fetchGames(organiser.code), await withAllRows(message)];
  if (!answer.ok) return notify(answer.message);
  if (!view) return;
  const games = answer.body.filter((game) => isOpenToChange(game, view)).reverse();
  if (!games.length) return notify(view.format === 'knockout' ? 'No game of this round has ended, and the earlier rounds are settled.' : 'No game that counts has ended yet.');
  const roster = rosterOf(view);
  const played = new Set(games.flatMap((game) => game.entrants));
  const who = entrantChoice(view, (row) => played.has(row.entrant));
  const which = h('select', { id: 'game', required: true, onchange: showGame });
  const detail = h('p', { class: 'hint' });
  const points = [1, 2].map((seat) => h('select', { id: `points-${seat}` }, ...['0', '1', '2'].map((each) => h('option', {}, each))));
  const fields = points.map((select) => field('', select));
  const chosen = h('div', { class: 'options' });
  who.addEventListener('change', listGames);

  function listGames() {
    const own = games.filter((game) => game.entrants.includes(Number(who.value)));
    which.replaceChildren(...own.map((game, index) => h('option', { value: game.room }, `Game ${own.length - index}: `, describe(game, Number(who.value)))));
    chosen.replaceChildren(...(own.length ? [field('Game', which), detail, ...fields] : []));
    showGame();
  }

  /**
   * "2–0 against Bob".
   * @param {EventGame} game
   * @param {number} entrant
   */
  function describe(game, entrant) {
    const [own, scored] = [game.entrants.indexOf(entrant), pointsOf(game)];
    return plainText([`${scored[own]}–${scored[1 - own]} against `, ...roster.name(game.entrants[1 - own])]);
  }

  function showGame() {
    const game = games.find(({ room }) => room === which.value);
    if (!game || !view) return;
    setText(detail, game.round ? `${roundName(view, game.round)} · ` : '', howText(game));
    game.entrants.forEach((entrant, seat) => {
      fields[seat].firstElementChild?.replaceChildren(h('span', {}, 'Points for ', ...roster.name(entrant)));
      points[seat].selectedIndex = pointsOf(game)[seat];
    });
  }

  const content = [field('Entrant', who), chosen, h('p', {}, 'A win is 2 points and a tie is 1. Everyone will see the correction, and the result that it replaces.', view.rated && ' It changes no rating.')];
  const act = () => organiser.order('PUT', `/games/${which.value}/points`, { points: points.map((select) => select.selectedIndex) });
  askThenAct({ title: 'Correct a result', content, yes: 'Set the points', no: 'Cancel', act });
}

/**
 * A knock-out's later rounds are built on the earlier.
 * @param {EventGame} game
 * @param {EventView} view
 */
function isOpenToChange({ result, annulled, round }, view) {
  return Boolean(result) && !annulled && (view.format !== 'knockout' || round === view.round);
}
