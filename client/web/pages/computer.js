// A game against the computer. The address holds the settings and any position to start from,
// and the history entry holds the game.
import { seatAt } from '../board/discs.js';
import { showComputerGame } from '../computer/game.js';
import { LEVELS, SEATS, USUAL_CHOICE, computerAddress } from '../computer/pickers.js';
import { recallGame, rememberGame } from '../game/own-game.js';
import { linkParameters, linkedPosition, showRefusal } from '../game/position-link.js';
import { resultOf } from '../game/rules.js';
import { withRules } from '../game/with-rules.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { recall, remember, save } from '../ui/storage.js';
/** @import { SavedGame } from '../computer/game.js' */
/** @import { Choice } from '../computer/pickers.js' */

withRules(() => {
  const linked = linkedPosition();
  if ('problem' in linked) return showRefusal(linked, 'Play from an empty board');
  const { rules, moves: position } = linked;
  const level = linkParameters().get('level')?.toLowerCase() === 'strongest' ? 'perfect' : setting('level', LEVELS, USUAL_CHOICE.level);
  const choice = /** @type {Choice} */ ({ level, seat: Number(setting('seat', SEATS, String(seatAt(position.length)))) });
  // A finished game is no position to play from, so its moves can be undone.
  const setUp = resultOf(rules, position) ? '' : position;
  const [kept, cleared] = [recallGame('moves', rules), recallGame('cleared', rules)];
  const game = kept ?? { rules, moves: position, opening: setUp.length };
  let addressed = computerAddress(choice, rules, position);
  showComputerGame(PAGE_LIFE, {
    rules,
    from: {
      choice,
      game: game.moves ? game : undefined,
      seed: Number(recall('seed')) || undefined,
      cleared: cleared?.moves ? { game: cleared, seat: recall('clearedSeat') === '2' ? 2 : 1 } : null,
    },
    position: setUp,
    onChange: keep,
  });

  /** @param {SavedGame} saved */
  function keep({ choice, game, seed, cleared }) {
    save('level', choice.level);
    rememberGame('moves', game);
    remember('seed', String(seed));
    rememberGame('cleared', cleared && cleared.game);
    remember('clearedSeat', String(cleared?.seat ?? ''));
    if (addressed === computerAddress(choice, rules, position)) return;
    addressed = computerAddress(choice, rules, position);
    history.replaceState(history.state, '', addressed);
  }
});

/**
 * One of the address's settings. An unknown value is reported, and the usual one stands in for it.
 * @param {string} name
 * @param {object} known Its keys are the values allowed.
 * @param {string} usual
 */
function setting(name, known, usual) {
  const value = linkParameters().get(name)?.toLowerCase() ?? usual;
  if (Object.keys(known).includes(value)) return value;
  notify(`The ${name} in this link is none of ${Object.keys(known).join(', ')}, so it is ${usual}.`);
  return usual;
}
