// A game against the computer. The address holds the settings and any position to start from,
// and the history entry holds the game.
import { seatAt } from '../board/discs.js';
import { showComputerGame } from '../computer/game.js';
import { LEVELS, SEATS, USUAL_CHOICE, computerAddress } from '../computer/pickers.js';
import { linkParameters, linkedPosition, showRefusal } from '../game/position-link.js';
import { rules } from '../game/rules.js';
import { withRules } from '../game/with-rules.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { recall, remember, save } from '../ui/storage.js';
/** @import { Sitting } from '../computer/game.js' */
/** @import { Choice } from '../computer/pickers.js' */

withRules(() => {
  const linked = linkedPosition();
  if ('problem' in linked) return showRefusal(linked, 'Play from an empty board');
  const level = setting('level', LEVELS, USUAL_CHOICE.level);
  const choice = /** @type {Choice} */ ({ level, seat: Number(setting('seat', SEATS, String(seatAt(linked.moves.length)))) });
  const legal = (/** @type {string} */ moves) => (rules.problem(moves) ? '' : moves);
  const position = linked.moves;
  const setUp = rules.result(position) ? '' : position;
  const cleared = legal(recall('cleared'));
  let addressed = computerAddress(choice, position);
  showComputerGame(PAGE_LIFE, {
    from: {
      choice,
      moves: legal(recall('moves', position)),
      given: Number(recall('given', String(setUp.length))),
      seed: Number(recall('seed')) || undefined,
      cleared: cleared ? { moves: cleared, given: Number(recall('clearedGiven')), seat: recall('clearedSeat') === '2' ? 2 : 1 } : null,
    },
    position: setUp,
    onChange: keep,
  });

  /** @param {Sitting} sitting */
  function keep({ choice, moves, given, seed, cleared }) {
    save('level', choice.level);
    remember('moves', moves);
    remember('given', String(given));
    remember('clearedGiven', String(cleared?.given ?? 0));
    remember('seed', String(seed));
    remember('cleared', cleared?.moves ?? '');
    remember('clearedSeat', String(cleared?.seat ?? ''));
    if (addressed === computerAddress(choice, position)) return;
    addressed = computerAddress(choice, position);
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
