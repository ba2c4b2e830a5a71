import { openDialog } from './dialog.js';
import { button, h } from './dom.js';

const RULES = [
  'Two players take turns to drop a disc into one of the seven columns. It falls to the lowest free place.',
  'Player 1 has the red discs, marked with a ring, and starts. Player 2 has the black ones, marked with a star.',
  'The first to get four of their own discs in a row wins: across, up or diagonally.',
  'If the board fills up first, the game is a tie.',
];

const KEYS = [
  ['1 to 7', 'Drop a disc in that column'],
  ['Arrows', 'Choose a column, or step through a game that you watch or analyse'],
  ['Enter', 'Drop a disc in the chosen column'],
];

export function openRules() {
  const dialog = openDialog(
    'How to play',
    h(
      'div',
      { class: 'manual', role: 'group', 'aria-label': 'The rules', tabindex: 0 },
      h('ol', {}, ...RULES.map((rule) => h('li', {}, rule))),
      h('dl', {}, ...KEYS.flatMap(([key, use]) => [h('dt', {}, h('kbd', {}, key)), h('dd', {}, use)])),
    ),
    button('Close', () => dialog.close(), 'primary'),
  );
}
