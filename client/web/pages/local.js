// Two players on one device.
import { seatAt } from '../board/discs.js';
import { createAnalyseLink } from '../game/links.js';
import { loadRules } from '../game/rules.js';
import { createScreen } from '../game/screen.js';
import { UNNAMED_SEATS } from '../game/seats.js';
import { createStartOrReset } from '../game/start-or-reset.js';
import { resultText, turnText } from '../game/wording.js';
import { button } from '../ui/dom.js';
import { announce, showTrouble } from '../ui/notices.js';
import { recall, remember } from '../ui/storage.js';
/** @import { Rules } from '../game/rules.js' */

const screen = createScreen({ onDrop: (column) => act((rules) => drop(rules, column)), everyClickCounts: true });
const startOrReset = createStartOrReset(() => act(() => begin(!started)));
const restart = button('Restart', () => act(() => begin(true)), 'primary');
const analyseLink = createAnalyseLink();

let moves = /^[1-7]{0,42}$/.test(recall('moves')) ? recall('moves') : '';
let started = true;
/** @type {Rules | null} */
let loaded = null;
/** What was asked for before the rules arrived. @type {((rules: Rules) => void)[]} */
const waiting = [];

render('');
loadRules().then(
  (rules) => {
    loaded = rules;
    if (rules.problem(moves)) moves = '';
    render(moves);
    waiting.forEach(act);
  },
  () => showTrouble('The rules could not be loaded. Reload the page to try again.'),
);

/** @param {(rules: Rules) => void} action */
function act(action) {
  if (!loaded) return void waiting.push(action);
  action(loaded);
  remember('moves', moves);
  render(moves);
}

/**
 * @param {Rules} rules
 * @param {number} column
 */
function drop(rules, column) {
  if (!started || rules.result(moves)) return;
  if (rules.problem(moves + column)) announce(`Column ${column} is full.`);
  else moves += column;
}

/**
 * Empties the board.
 * @param {boolean} atOnce Whether the next game needs no Start.
 */
function begin(atOnce) {
  screen.spill();
  moves = '';
  started = atOnce;
}

/** @param {string} shown */
function render(shown) {
  const result = loaded?.result(shown);
  const turn = started && !result ? seatAt(shown.length) : null;
  screen.show({
    moves: shown,
    result,
    turn,
    mover: turn,
    playable: true,
    seats: UNNAMED_SEATS,
    status: result ? resultText(result) : turn ? turnText(turn) : ['Press Start to play'],
    title: 'One device',
    toolbar: [result && analyseLink(shown), startOrReset(started), result && restart],
  });
}
