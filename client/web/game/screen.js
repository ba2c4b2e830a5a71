import { createBoard } from '../board/board.js';
import { colourOf, isPop, placeOf, seatAt } from '../board/discs.js';
import { h, mount, setChildren, setText } from '../ui/dom.js';
import { setDaysInForce, setRulesInForce } from '../ui/help.js';
import { announce } from '../ui/notices.js';
import { noteGameEnded } from '../ui/offline-copy.js';
import { showNavigation } from '../ui/site.js';
import { playSound } from '../ui/sound.js';
import { setTitle } from '../ui/title.js';
import { keepFitted } from './fit.js';
import { createSeatCard } from './seats.js';
import { describeTerms, firstOwnPly, rulesOf } from './variants.js';
import { describeDays, subject } from './wording.js';
/** @import { Child } from '../ui/dom.js' */
/** @import { GameResult, Seat } from '../wire.js' */
/** @import { SeatView } from './seats.js' */

/** @typedef {Element | false | null | undefined} Part */

/**
 * Make each part once and pass it again while it applies: then it keeps its focus and its input.
 * @typedef {object} Surroundings
 * @property {GameResult | null} [result] The result of the position shown.
 * @property {Seat | null} [turn] The seat to move.
 * @property {Seat | null} [you] The reader's seat, if they have just one.
 * @property {[SeatView, SeatView]} [seats] Without them there are no cards, and the sides go by their colours.
 * @property {number | null} [days] The days for each move.
 * @property {boolean} [rated]
 * @property {Child[]} status
 * @property {string} title For the tab.
 * @property {Part[]} [lead] Under the status line; on a phone, above the board.
 * @property {Part[]} [overlays] Laid over the board by its own styles.
 * @property {Part[]} [toolbar] Left, middle and right under the board. Start and Reset take the middle.
 * @property {Part[]} [questions] What awaits an answer. It is kept in view, at the board's expense.
 * @property {Part[]} [panels] Beside the board; on a phone, below it.
 *
 * @typedef {Omit<import('../board/board.js').BoardView, 'line'> & Surroundings} ScreenView
 */

/**
 * The layout of every page with a board. From one view to the next it speaks and sounds what has
 * changed, and keeps the focus on the page.
 * @param {AbortSignal} signal
 * @param {import('../board/controls.js').ControlOptions} [options]
 */
export function createScreen(signal, options) {
  const board = createBoard(signal, options);
  const cards = [createSeatCard(1), createSeatCard(2)];
  const seats = h('div', { class: 'seats' }, ...cards.map((card) => card.element));
  const status = h('p', { class: 'status', role: 'status', tabindex: -1 });
  const heading = h('h1');
  const terms = h('p', { class: 'terms' });
  const slots = [h('div'), h('div'), h('div')];
  const toolbar = h('div', { class: 'toolbar' }, ...slots);
  const lead = h('div', { class: 'lead' });
  const stage = h('div', { class: 'stage' });
  const panels = h('div', { class: 'panels' });
  const questions = h('div', { class: 'questions' });
  showNavigation();
  mount(h('div', { class: 'game' }, lead, h('div', { class: 'table' }, stage, toolbar), questions, panels));
  const fit = keepFitted(signal, { lead, status, stage, toolbar, questions });

  /** @type {{ moves: string, over: boolean } | null} */
  let before = null;

  /** @param {ScreenView} view */
  function show(view) {
    const focused = document.activeElement;
    const winner = view.result?.winner;
    const rules = rulesOf(view);
    setRulesInForce(rules);
    setDaysInForce(view.days);
    setText(terms, [describeTerms(view), view.days && describeDays(view.days)].filter(Boolean).join(' · '));
    document.body.style.setProperty('--across', String(rules.columns));
    document.body.style.setProperty('--tall', String(rules.rows + (rules.pop_out && view.playable ? 2 : 1)));
    board.show({ ...view, line: view.result?.line });
    cards.forEach((card, index) => view.seats && card.show(view.seats[index], view.turn === index + 1));
    if (winner) setText(heading, `Player ${winner} Wins`);
    setChildren(lead, [Boolean(terms.textContent) && terms, view.seats && seats, status, ...(view.lead ?? [])]);
    setChildren(stage, [winner && !view.mover && heading, board.element, ...(view.overlays ?? [])]);
    slots.forEach((slot, index) => setChildren(slot, [view.toolbar?.[index]]));
    setChildren(questions, view.questions ?? []);
    setChildren(panels, view.panels ?? []);
    if (view.result) noteGameEnded();
    narrate(view);
    setText(status, ...view.status);
    setTitle(view.title);
    fit();
    if (focused && !focused.isConnected) focus();
  }

  /** Empties the board for a new game. */
  function spill() {
    if (before?.moves) playSound('spill');
    board.spill();
    before &&= { moves: '', over: false };
  }

  /** Scrolls back to the board, unless it and its questions are all in view. */
  function reveal() {
    if (Math.min(stage.getBoundingClientRect().top, lead.getBoundingClientRect().top) < 0) scrollTo(0, 0);
  }

  /** Puts the focus on the drop buttons or, without them, on the status line. */
  function focus() {
    (board.focusTarget() ?? status).focus({ preventScroll: true });
  }

  /**
   * Results are left to the status line, which is a live region of its own.
   * @param {ScreenView} view
   */
  function narrate(view) {
    const { moves, result, you, seats } = view;
    if (before && moves !== before.moves && moves.startsWith(before.moves)) {
      const people = { you, names: seats?.map((seat) => seat.name) ?? ['Red', 'Black'] };
      for (let ply = Math.max(before.moves.length, moves.length > firstOwnPly(view) ? moves.length - 2 : 0); ply < moves.length; ply++) {
        const [seat, { column, row }] = [seatAt(ply), placeOf(moves.slice(0, ply), moves[ply])];
        const where = `${colourOf(seat)} in column ${column}, row ${row}.`;
        if (ply < firstOwnPly(view)) announce(`The game begins with ${where}`);
        else announce(subject(seat, people), isPop(moves[ply]) ? ` popped ${colourOf(seat)} out of column ${column}.` : ` dropped ${where}`);
      }
      playSound('drop');
    } else if (before && moves !== before.moves && before.moves.startsWith(moves)) {
      announce(moves ? `Back to move ${moves.length}.` : 'Back to the empty board.');
    }
    if (before && result && !before.over) playSound(result.winner && (!you || result.winner === you) ? 'win' : 'end');
    before = { moves, over: Boolean(result) };
  }

  return { show, spill, focus, reveal };
}
