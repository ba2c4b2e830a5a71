import { rulesOf } from '../game/variants.js';
import { h, isolated, setText } from '../ui/dom.js';
import { setRulesInForce } from '../ui/help.js';
import { repeat } from '../ui/lifetime.js';
import { setTitle } from '../ui/title.js';
import { progressText, termsText } from './wording.js';

/** How often an event's countdowns are drawn. */
export const TICK_MS = 250;

/**
 * An event's name, its terms and how far it has come, for its page and its projector to lay out.
 * @param {import('./session.js').EventSession} eventSession
 */
export function createHeading(eventSession) {
  // On a page with a board, an `h1` is the winner's alone.
  const title = h('div', { class: 'title', role: 'heading', 'aria-level': 1 });
  const terms = h('p', { class: 'hint' });
  const progress = h('p', { class: 'progress', role: 'timer' });
  const tick = () => setText(progress, eventSession.reading && progressText(eventSession.reading));
  repeat(eventSession.signal, TICK_MS, tick);

  /** @param {import('../wire.js').EventView} view */
  function show(view, beforeTerms = '') {
    setText(title, isolated(view.name));
    setText(terms, beforeTerms, termsText(view));
    setRulesInForce(rulesOf(view));
    setTitle(view.name);
    tick();
  }

  return { title, terms, progress, show };
}
