// The dialog in which a player or a spectator reports a room or an event, or blocks someone in a room.
import { shownName } from '../game/names.js';
import { noteKeyInUse } from '../online/memory.js';
import { playerKey } from '../player/key.js';
import { ask } from '../ui/api.js';
import { openDialog } from '../ui/dialog.js';
import { button, field, h, isolated } from '../ui/dom.js';
import { createSlowForm, limitLength } from '../ui/forms.js';
/** @import { Session } from '../online/session.js' */
/** @import { Seat, ServerInfo } from '../wire.js' */

/** @typedef {{ event: string } | { session: Session, log: { isMuted: () => boolean, toggleMute: () => void } }} Subject */

const LONGEST_TEXT = 1000;

/** @param {Subject} subject */
export function askToReport(subject) {
  if (document.querySelector('dialog')) return;
  const form = createReportForm('event' in subject ? subject : { room: subject.session.room });
  const blocks = 'event' in subject ? [] : createBlockForms(subject);
  /** @type {HTMLDialogElement} */
  const dialog = openDialog(blocks.length ? 'Report or block' : 'Report', h('div', { class: 'steps' }, form, ...blocks, button('Close', () => dialog.close())));
  /** @type {Promise<import('../ui/api.js').Answer<ServerInfo>>} */
  const asking = ask('/api/server');
  asking.then((answer) => answer.ok && !answer.body.moderated && form.replaceWith(h('p', {}, 'This server has no moderator, so nobody would read a report.')));
}

/** @param {{ room: string } | { event: string }} place */
function createReportForm(place) {
  const text = h('input', { id: 'report-text', dir: 'auto' });
  const kept = 'room' in place ? "the players' names and their chat as they are now, but not what spectators have said" : "the event's name and its entrants' names as they are now";
  const hint = h('p', { class: 'hint' }, `The operator gets ${kept}. Nobody is told who has sent it.`);
  const send = h('button', { class: 'primary' }, 'Send report');
  /** @type {HTMLElement} */
  const form = createSlowForm('steps', report, send, field('What is wrong? (optional)', text), hint, send);
  limitLength(text, LONGEST_TEXT);
  return form;

  async function report() {
    const answer = await ask('/api/reports', { method: 'POST', json: { ...place, text: text.value } });
    return answer.ok ? conclude(form, 'Thank you. Your report is waiting for the operator.') : answer.message;
  }
}

/**
 * One for a player's opponent, and one for each player that a spectator sees.
 * @param {Exclude<Subject, { event: string }>} room
 */
function createBlockForms({ session, log }) {
  const players = session.state?.players ?? [];
  const seats = /** @type {Seat[]} */ ([1, 2]).filter((seat) => seat !== session.seat && players[seat - 1] && !players[seat - 1]?.gone);
  const hint = h('p', { class: 'hint' }, 'Someone whom you block cannot write to you, challenge you or meet you in a public game. They are not told.');
  return seats.length ? [hint, ...seats.map(createBlockForm)] : [];

  /** @param {Seat} seat */
  function createBlockForm(seat) {
    const name = players[seat - 1]?.name ?? '';
    const label = session.seat ? ['Block your opponent'] : [`Block player ${seat}, `, isolated(shownName(name))];
    const agree = h('button', {}, h('span', {}, ...label));
    /** @type {HTMLElement} */
    const form = createSlowForm('steps', block, agree, agree);
    return form;

    async function block() {
      // A rematch may have swapped the seats since the dialog opened.
      const hasMoved = session.seat ? session.seat === seat : session.state?.players[seat - 1]?.name !== name && session.state?.players[2 - seat]?.name === name;
      noteKeyInUse();
      const answer = await ask(`/api/rooms/${session.room}/seats/${hasMoved ? 3 - seat : seat}/block`, { method: 'PUT', key: playerKey() });
      if (!answer.ok) return { no_player: 'This player is not known beyond this room, so cannot be blocked. You can mute the chat.', bad_request: 'That seat is your own.' }[answer.code ?? ''] ?? answer.message;
      // The server holds back only the lines to come.
      if (session.seat && !log.isMuted()) log.toggleMute();
      return conclude(form, 'Blocked. You can undo this on your page.');
    }
  }
}

/**
 * @param {Element} form
 * @param {string} words They take its place, and the focus.
 */
function conclude(form, words) {
  const outcome = h('p', { tabindex: -1 }, h('b', {}, words));
  form.replaceWith(outcome);
  outcome.focus();
  return null;
}
