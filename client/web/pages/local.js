// Two players on one device.
import { seatAt } from '../board/discs.js';
import { createChoices } from '../game/choices.js';
import { createAnalyseLink } from '../game/links.js';
import { recallGame, rememberGame, resultOfGame, setUpGame } from '../game/own-game.js';
import { linkParameters, linkedPosition, showRefusal } from '../game/position-link.js';
import { loadRules, openingOf, problemOf } from '../game/rules.js';
import { createScreen } from '../game/screen.js';
import { createStartOrReset } from '../game/start-or-reset.js';
import { ORDINARY, readRules } from '../game/variants.js';
import { showRulesProblem } from '../game/with-rules.js';
import { resultText, turnText } from '../game/wording.js';
import { button } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { recall, remember } from '../ui/storage.js';
/** @import { OwnGame } from '../game/own-game.js' */

const life = new AbortController();
const screen = createScreen(life.signal, { onMove: (move) => act(() => make(move)), everyClickCounts: true });
const startOrReset = createStartOrReset(() => act(() => begin(!started)), { undoable: true });
const restart = button('Restart', () => act(() => begin(true)), 'primary');
const bringBackButton = button('Bring back the last game', () => act(bringBack));
const choices = createChoices({ swap: () => act(swap), callTie: () => act(() => (game = { ...game, tied: true })) });
const analyseLink = createAnalyseLink();
// Rules that cannot be read are refused below, with all else that is wrong with a link.
const { rules } = { rules: ORDINARY, ...readRules(linkParameters()) };

let game = setUpGame(rules);
/** The game before, while it can be brought back. @type {OwnGame | null} */
let cleared = null;
/** One more after each finished game. Each two share a balanced opening. */
let round = Number(recall('round')) || 2 * Math.ceil(Math.random() * 2 ** 20);
let started = true;
let hasRules = false;
/** What was asked for before the rules arrived. @type {(() => void)[]} */
const waiting = [];

render();
loadRules().then(
  () => {
    const linked = linkedPosition();
    if ('problem' in linked) {
      life.abort();
      return showRefusal(linked, 'Play from an empty board');
    }
    hasRules = true;
    const kept = recallGame('moves', rules) ?? linked;
    game = kept.moves ? kept : freshGame();
    cleared = recallGame('cleared', rules);
    act(() => {});
    waiting.forEach(act);
  },
  (error) => {
    life.abort();
    showRulesProblem(error);
  },
);

/** @param {() => void} action */
function act(action) {
  if (!hasRules) return void waiting.push(action);
  action();
  rememberGame('moves', game);
  rememberGame('cleared', cleared);
  remember('round', String(round));
  render();
}

/** @param {string} move */
function make(move) {
  if (started && !game.tied && !problemOf(rules, game.moves + move)) game = { ...game, moves: game.moves + move };
}

function swap() {
  game = { ...game, swapped: true };
  notify('You have changed seats. Whoever dropped the red disc is now Player 2, and moves.');
}

function freshGame() {
  return setUpGame(rules, openingOf(rules, Math.floor(round / 2)));
}

/** @param {OwnGame | null} which */
function hasMoves(which) {
  return which !== null && which.moves.length > (which.opening ?? 0);
}

/**
 * Empties the board.
 * @param {boolean} atOnce Whether the next game needs no Start.
 */
function begin(atOnce) {
  screen.spill();
  if (hasMoves(game)) cleared = game;
  if (resultOfGame(game) && ++round % 2 && rules.start === 'balanced') notify('The same opening again: change colours to play it from the other side.');
  game = atOnce ? freshGame() : setUpGame(rules);
  started = atOnce;
}

/** The two games change places, so that this cannot lose one either. */
function bringBack() {
  [game, cleared] = [cleared ?? game, game];
  started = true;
}

function render() {
  const result = hasRules ? resultOfGame(game) : null;
  const turn = started && !result ? seatAt(game.moves.length) : null;
  screen.show({
    ...game,
    result,
    turn,
    mover: turn,
    playable: true,
    seats: [{ name: 'Player 1', note: 'Red' }, { name: 'Player 2', note: 'Black' }],
    status: result ? resultText(result) : turn ? turnText(turn) : ['Press Start to play'],
    title: 'One device',
    questions: [turn && choices(game)],
    toolbar: [result && analyseLink(game), startOrReset(started), result && restart],
    panels: [hasMoves(cleared) && bringBackButton],
  });
}
