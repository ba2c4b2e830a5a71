// A room that waits for one player alone, as the challenger, the challenged and anyone else see it.
import { subject } from '../game/wording.js';
import { isKeyInUse } from '../online/memory.js';
import { peopleOf } from '../online/summary.js';
import { fetchOverview } from '../player/api.js';
import { opponentIn } from '../player/opponents.js';
import { keepAsking } from '../ui/background.js';
import { button, h, setText } from '../ui/dom.js';
import { load, save } from '../ui/storage.js';
import { block, decline, withAnswers } from './answers.js';
import { forgetSent, noteSent } from './sent.js';
/** @import { ScreenView } from '../game/screen.js' */
/** @import { Session } from '../online/session.js' */
/** @import { Overview, State } from '../wire.js' */

/**
 * @param {Session} session
 * @returns {(view: ScreenView, state: State) => Partial<ScreenView>} What to show in place of the room's own parts.
 */
export function createChallengeRoom(session) {
  const { room } = session;
  const withdrawButton = button('Withdraw', withdraw);
  const waits = h('p', { class: 'hint aside' });
  const buttons = [
    button('Accept', () => session.takeSeat(), 'primary'),
    button('Decline', () => answerAndLeave(() => decline(room))),
    button('Block', () => answerAndLeave(() => block(ownChallenge()?.from.player ?? '', room)), 'quiet'),
  ];
  const answers = h('div', { class: 'card prompt' }, h('div', { class: 'row even' }, ...buttons));
  /** Null for a reader whose key is unused. @type {Overview | null | undefined} */
  let overview;
  /** @type {Promise<void> | undefined} */
  let asking;

  const ownChallenge = () => overview?.challenges?.find(({ state }) => state.room === room);
  const ownSeat = () => overview?.rooms.find(({ state }) => state.room === room);

  /** The state does not say who is awaited, so the reader's own games must. */
  async function findRole() {
    const answer = await (isKeyInUse() ? keepAsking(session.signal, fetchOverview) : null);
    overview = answer?.ok ? withAnswers(answer.body) : null;
    const opponent = ownSeat()?.state.challenge && ownSeat()?.opponent;
    if (opponent && session.state?.challenge && !session.afterClosing) noteSent({ room, opponent });
    // Accept was pressed in a list of challenges.
    const hasAccepted = load('accepting', '', 'sessionStorage') === room;
    if (hasAccepted) save('accepting', '', 'sessionStorage');
    if (ownChallenge() && hasAccepted) session.takeSeat();
    else if (session.role.as === 'visitor' && !ownChallenge() && !ownSeat() && session.state?.challenge) session.watch();
    session.redraw();
  }

  function withdraw() {
    forgetSent(room);
    session.close('/');
  }

  /** @param {() => Promise<unknown>} answer */
  async function answerAndLeave(answer) {
    session.afterClosing = '/';
    session.redraw();
    await answer();
    location.replace('/');
  }

  return (view, state) => {
    if (!state.challenge) {
      forgetSent(room);
      return {};
    }
    asking ??= findRole();
    if (session.afterClosing) return { status: [session.seat ? 'Withdrawing the challenge…' : 'Sending your answer…'], panels: [] };
    if (session.seat) {
      const whom = overview ? opponentIn(overview, ownSeat()?.opponent) : ['your opponent'];
      setText(waits, state.patient ? 'Close the tab whenever you like: the challenge waits on their start page.' : 'The game has a clock, so be near when they accept.');
      return { status: ['Waiting for ', ...whom, ' to answer…'], title: 'Your challenge', toolbar: [null, withdrawButton], panels: [waits, ...(view.panels ?? [])] };
    }
    const host = subject(1, peopleOf(state, null));
    if (!ownChallenge()) return overview === undefined ? {} : { status: [host, ' is waiting for an answer to a challenge'], title: 'A challenge' };
    const isMissed = !state.patient && !state.players[0]?.connected;
    return { status: [host, ' challenges you', isMissed && ', but is away now'], title: '● A challenge', questions: [answers] };
  };
}
