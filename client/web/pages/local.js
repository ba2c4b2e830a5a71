// Two players on one device.
import { seatAt } from '../board/discs.js';
import { createAnalyseLink } from '../game/links.js';
import { linkedPosition, showRefusal } from '../game/position-link.js';
import { loadRules, rules } from '../game/rules.js';
import { createScreen } from '../game/screen.js';
import { createStartOrReset } from '../game/start-or-reset.js';
import { showRulesProblem } from '../game/with-rules.js';
import { resultText, turnText } from '../game/wording.js';
import { button } from '../ui/dom.js';
import { recall, remember } from '../ui/storage.js';

const life = new AbortController();
const screen = createScreen(life.signal, { onDrop: (column) => act(() => drop(column)), everyClickCounts: true });
const startOrReset = createStartOrReset(() => act(() => begin(!started)), { undoable: true });
const restart = button('Restart', () => act(() => begin(true)), 'primary');
const bringBackButton = button('Bring back the last game', () => act(bringBack));
const analyseLink = createAnalyseLink();

let moves = '';
/** The game before, while it can be brought back. */
let cleared = '';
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
    [moves, cleared] = [recall('moves', linked.moves), recall('cleared')].map((kept) => (rules.problem(kept) ? '' : kept));
    render();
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
  remember('moves', moves);
  remember('cleared', cleared);
  render();
}

/** @param {number} column */
function drop(column) {
  if (started && !rules.problem(moves + column)) moves += column;
}

/**
 * Empties the board.
 * @param {boolean} atOnce Whether the next game needs no Start.
 */
function begin(atOnce) {
  screen.spill();
  cleared = moves || cleared;
  moves = '';
  started = atOnce;
}

/** The two games change places, so that this cannot lose one either. */
function bringBack() {
  [moves, cleared] = [cleared, moves];
  started = true;
}

function render() {
  const result = hasRules ? rules.result(moves) : null;
  const turn = started && !result ? seatAt(moves.length) : null;
  screen.show({
    moves,
    result,
    turn,
    mover: turn,
    playable: true,
    seats: [{ name: 'Player 1', note: 'Red' }, { name: 'Player 2', note: 'Black' }],
    status: result ? resultText(result) : turn ? turnText(turn) : ['Press Start to play'],
    title: 'One device',
    toolbar: [result && analyseLink(moves), startOrReset(started), result && restart],
    panels: [cleared !== '' && bringBackButton],
  });
}
