// The page of the player's own mistakes. It has a board as soon as one is found, while the other games are still being checked.
import { createAnalyseLink } from '../game/links.js';
import { ORDINARY } from '../game/variants.js';
import { counted } from '../game/wording.js';
import { button, h, mount, setChildren, setText } from '../ui/dom.js';
import { showNavigation } from '../ui/site.js';
import { recall, remember } from '../ui/storage.js';
import { setTitle } from '../ui/title.js';
import { keptGames, markPractised, ownMistakes } from './checked-games.js';
import { reviewGames } from './review.js';
import { createPuzzleScreen, kindLinks } from './screen.js';

/** @param {AbortSignal} signal */
export function showPractice(signal) {
  const links = kindLinks('mistakes');
  const status = h('p', { role: 'status' });
  const title = h('h1', {}, 'Your mistakes');
  const message = h('div', { class: 'message' });
  const [next, skip] = [button('Next mistake', goOn, 'primary'), button('Next mistake', goOn)];
  const analyseLink = createAnalyseLink();
  const [heading, note, actions] = [h('h2'), h('p', { class: 'hint' }), h('div', { class: 'row even' })];
  const about = h('section', { class: 'card' });
  /** @type {ReturnType<typeof createPuzzleScreen> | null} */
  let screen = null;
  /** @type {import('./review.js').Review} */
  let review = { isBusy: true, text: '' };
  setTitle('Your mistakes');
  showNavigation();
  mount(message);
  addEventListener('popstate', () => poseMistake() || location.reload(), { signal });
  reviewGames(signal, (news) => {
    review = news;
    if (screen) screen.update();
    else if (!poseMistake()) showWhyNone();
  });

  function showWhyNone() {
    const checked = keptGames().filter(({ check }) => check).length;
    const none = checked ? `You made no mistake in the ${counted(checked, 'game')} checked.` : 'There is nothing to practise yet. Mistakes come here from your finished online games on the classic board.';
    setText(status, review.text || (review.failure ? 'Your games are not checked yet.' : none));
    setChildren(message, [title, status, review.failure, links]);
  }

  function goOn() {
    const mistakes = ownMistakes();
    if (mistakes.every(({ isPractised }) => isPractised)) markPractised(() => true, false);
    history.pushState(null, '');
    if (!poseMistake()) location.reload();
  }

  /** Poses this history entry's mistake, or else the next. False if there is none. */
  function poseMistake() {
    const mistakes = ownMistakes();
    const mistake = mistakes.find(({ from }) => from === recall('mistake', '?')) ?? mistakes.find(({ isPractised }) => !isPractised) ?? mistakes.at(0);
    if (!mistake) {
      // The player may have been erased since this entry was last on show.
      history.replaceState(null, '');
      return false;
    }
    const { from, ply, game } = mistake;
    const analyse = analyseLink({ moves: game.moves, opening: game.opening, rules: { ...ORDINARY, start: game.start } }, game.seat);
    remember('mistake', from);
    (screen ??= createPuzzleScreen(signal)).pose({
      task: { from, played: game.moves[ply] },
      title: 'Your mistakes',
      caption: `From your game of ${new Date(game.at).toLocaleDateString(undefined, { dateStyle: 'medium' })}`,
      onward: next,
      onOutcome: () => markPractised((each) => each === from, true),
      panels({ outcome, isOver }) {
        const all = ownMistakes();
        const left = all.filter(({ isPractised }) => !isPractised).length;
        setText(heading, `Mistakes: ${all.length - left} of ${all.length} practised`);
        setText(note, review.text || (left ? 'The plainest come first, from your latest games.' : 'That is all of them. Next mistake begins again.'));
        setChildren(actions, [outcome && analyse, !isOver && skip]);
        setChildren(about, [heading, note, outcome && actions]);
        return [links, about, review.failure];
      },
    });
    return true;
  }
}
