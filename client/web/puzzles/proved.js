// The page of a puzzle from the collection: a day's, or one of the series.
import { copy } from '../ui/clipboard.js';
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { showNavigation } from '../ui/site.js';
import { HARDEST } from './collection.js';
import { changeOfDay, dayName, today } from './days.js';
import { addressOf, linkedPuzzle } from './link.js';
import { createPuzzleScreen, kindLinks } from './screen.js';
import { level, nextInSeries, noteOutcome } from './series.js';
/** @import { Linked, Refusal } from './link.js' */

/**
 * @param {AbortSignal} signal
 * @param {import('./collection.js').Collection} collection
 */
export function showProvedPuzzles(signal, collection) {
  const first = linkedPuzzle(collection);
  if ('problem' in first) return showRefusal(first);
  const screen = createPuzzleScreen(signal);
  const next = button('Next puzzle', goOn, 'primary');
  const skip = button('Next puzzle', goOn);
  let address = '';
  const share = button('Copy link', () => copy(location.origin + address, 'Link'));
  const analyse = h('a', { class: 'button' }, 'Analyse');
  const actions = h('div', { class: 'row even' });
  const [heading, note] = [h('h2'), h('p', { class: 'hint' })];
  const about = h('section', { class: 'card' }, heading, note, actions);
  addEventListener('popstate', followAddress, { signal });
  pose(first);

  function followAddress() {
    const linked = linkedPuzzle(collection);
    if ('problem' in linked) location.reload();
    else pose(linked);
  }

  function goOn() {
    const linked = { puzzle: nextInSeries(collection.series) };
    history.pushState(null, '', addressOf(linked));
    pose(linked);
  }

  /** @param {Linked} linked */
  function pose(linked) {
    const { puzzle, day } = linked;
    const links = kindLinks(day ? (day === today() ? 'day' : null) : 'series');
    const title = day ? `Puzzle of ${dayName(day)}` : 'Puzzles';
    address = addressOf(linked);
    // A reload must not deal another of the series. Today's address is left alone, so that a bookmark serves tomorrow too.
    if (!day) history.replaceState(history.state, '', address);
    analyse.href = `/analysis?moves=${puzzle.from}`;
    describe(linked);
    screen.pose({
      task: puzzle,
      title,
      caption: `Computed difficulty: ${puzzle.difficulty} of ${HARDEST}`,
      onward: next,
      onOutcome(outcome) {
        if (!day) noteOutcome(collection.series, puzzle, outcome);
        describe(linked);
      },
      panels({ outcome, isOver }) {
        setChildren(actions, [share, outcome && analyse, outcome && !isOver && skip]);
        return [links, about];
      },
    });
  }

  /** @param {Linked} linked */
  function describe({ day }) {
    setText(heading, day ? 'Puzzle of the day' : `Your level: ${level()} of ${HARDEST}`);
    setText(note, day ? `${dayName(day)}. It is the same for everyone. A new one comes each day at ${changeOfDay()} your time.` : 'The series picks puzzles of this difficulty. Solving them at the first try raises it, and a miss lowers it.');
  }
}

/** @param {Refusal} refusal */
function showRefusal({ problem, position }) {
  showNavigation();
  const analyse = position && h('a', { class: 'button', href: `/analysis?moves=${position}` }, 'Analyse that game');
  mount(h('div', { class: 'message' }, h('h1', {}, 'Not a puzzle'), h('p', { role: 'status' }, `In this link, ${problem}.`), analyse, kindLinks(null)));
}
