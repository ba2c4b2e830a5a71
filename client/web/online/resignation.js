import { button, h } from '../ui/dom.js';
/** @import { State } from '../wire.js' */
/** @import { Commands } from './commands.js' */
/** @import { Session } from './session.js' */

/**
 * The Resign button, and the question that it asks first.
 * @param {Session} session
 * @param {Commands} commands
 */
export function createResignation(session, commands) {
  /** The game that the question is about. @type {number | undefined} */
  let asked;
  const resign = button('Resign', ask);
  const keepPlaying = button('Keep playing', close);
  const confirm = button('Yes, resign', () => commands.send({ type: 'resign' }) && close(), 'primary');
  const element = h(
    'div',
    { class: 'card prompt', role: 'group', 'aria-labelledby': 'resign-question' },
    h('p', { id: 'resign-question' }, 'Give up this game?'),
    h('div', { class: 'row even' }, confirm, keepPlaying),
  );
  resign.toggleAttribute('data-harmless');
  element.addEventListener('keydown', (event) => event.key === 'Escape' && close());

  function ask() {
    asked = session.state?.game;
    session.redraw();
    keepPlaying.focus();
  }

  function close() {
    asked = undefined;
    session.redraw();
  }

  const show = (/** @type {State} */ state) => asked === state.game && state.status === 'playing' && element;
  return { button: resign, show };
}
