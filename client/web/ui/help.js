import { popIn } from '../board/discs.js';
import { ORDINARY, extraRules } from '../game/variants.js';
import { describeDays } from '../game/wording.js';
import { openDialog } from './dialog.js';
import { button, h } from './dom.js';

const POP_OUT_ENDINGS = [
  'If a pop makes four for both players, the one who popped wins. If it makes four only for the opponent, the opponent wins.',
  'On a full board, the player to move pops a disc or calls a tie. It is also a tie when a position comes up for the third time, or after 400 moves.',
];

let inForce = ORDINARY;
/** @type {number | null | undefined} */
let daysInForce;

/** @param {import('../game/variants.js').Rules} rules Those of the game that the page shows, or offers. */
export function setRulesInForce(rules) {
  inForce = rules;
}

/** @param {number | null} [days] The days for each move of that game. */
export function setDaysInForce(days) {
  daysInForce = days;
}

export function openRules() {
  const { columns, rows, pop_out: popOut } = inForce;
  const rules = [
    `Two players take turns to drop a disc into one of the ${columns} columns, each ${rows} high. It falls to the lowest free place.`,
    'Player 1 has the red discs, marked with a ring, and starts. Player 2 has the black ones, marked with a star.',
    'The first to get four of their own discs in a row wins: across, up or diagonally.',
    ...extraRules({ rules: inForce }),
    ...(popOut ? POP_OUT_ENDINGS : ['If the board fills up first, the game is a tie.']),
    ...(daysInForce ? [`Once both have moved, each has ${describeDays(daysInForce)}. Whoever takes longer loses on time.`] : []),
  ];
  const keys = [
    [`1 to ${columns}`, 'Drop a disc in that column'],
    ...(popOut ? [[`a to ${popIn(columns)}`, 'Pop that column, counting from a'], ['Up, Down', 'Choose between dropping and popping']] : []),
    ['Arrows', 'Choose a column, or step through a game that you watch or analyse'],
    ['Enter', `${popOut ? 'Move' : 'Drop a disc'} in the chosen column`],
  ];
  const dialog = openDialog(
    'How to play',
    h(
      'div',
      { class: 'manual', role: 'group', 'aria-label': 'The rules', tabindex: 0 },
      h('ol', {}, ...rules.map((rule) => h('li', {}, rule))),
      h('dl', {}, ...keys.flatMap(([key, use]) => [h('dt', {}, h('kbd', {}, key)), h('dd', {}, use)])),
    ),
    button('Close', () => dialog.close(), 'primary'),
  );
}
