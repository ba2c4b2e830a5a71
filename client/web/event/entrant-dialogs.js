// What the organiser can do about one entrant.
import { createNameInput } from '../online/name-field.js';
import { ask } from '../ui/api.js';
import { askThenAct } from '../ui/confirm.js';
import { field, h } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { hasAllRows } from './fetching.js';
import { byName, entrantName, plainText } from './names.js';
import { withdrawalText } from './own-buttons.js';
import { noteOn } from './wording.js';
/** @import { EventRow, EventView } from '../wire.js' */
/** @import { Organiser } from './organiser.js' */

/**
 * @param {Organiser} organiser
 * @param {EventView} view
 */
export async function askToWithdraw(organiser, view) {
  const all = await withAllRows(view);
  if (!all) return;
  const who = entrantChoice(all, (row) => !row.withdrawn && !row.eliminated);
  const content = [field('Entrant', who), h('p', {}, withdrawalText(view))];
  askThenAct({ title: 'Withdraw an entrant', content, yes: 'Yes, withdraw', no: 'Cancel', destroys: true, act: () => organiser.order('POST', `/entrants/${who.value}/withdraw`) });
}

/**
 * @param {Organiser} organiser
 * @param {EventView} view
 */
export async function askToRename(organiser, view) {
  const all = await withAllRows(view);
  if (!all) return;
  const who = entrantChoice(all, (row) => !row.erased);
  const input = Object.assign(createNameInput(''), { id: 'right-name', autocomplete: 'off', placeholder: '', required: true });
  who.addEventListener('change', () => (input.value = all.standings.find((row) => row.entrant === Number(who.value))?.name ?? ''));
  const content = [field('Entrant', who), field('Right name', input), h('p', { class: 'hint' }, 'Games that have begun keep the old name in their replays.')];
  askThenAct({ title: 'Correct a name', content, yes: 'Save', no: 'Cancel', act: () => organiser.order('PUT', `/entrants/${who.value}/name`, { name: input.value.trim() }) });
}

/**
 * @param {Organiser} organiser
 * @param {EventView} view
 * @param {EventRow} row
 */
export function askToRemove(organiser, { status, format }, row) {
  const games = status === 'running' && ' They lose a game that is in play.';
  const unless = status === 'running' && format === 'round_robin' ? ', unless they have played less than half of their games' : '';
  const points = status !== 'waiting' && ` Their opponents keep the points that they have won${unless}.`;
  const content = [
    h('p', {}, h('b', {}, ...entrantName(row)), ' will leave every list of this event, and cannot enter it again from the same browser.', games, points),
    h('p', { class: 'hint' }, 'For someone who has only gone home or mistyped their name, withdraw them or correct the name instead.'),
  ];
  askThenAct({ title: 'Remove this entrant?', content, yes: 'Yes, remove', no: 'Keep them', destroys: true, act: () => organiser.order('DELETE', `/entrants/${row.entrant}`) });
}

/**
 * A list of entrants by name. None is chosen at first, so a slip of the finger hits nobody.
 * @param {EventView} view
 * @param {(row: EventRow) => boolean} applies
 */
export function entrantChoice(view, applies) {
  const option = (/** @type {EventRow} */ row, /** @type {string} */ note) => h('option', { value: row.entrant }, plainText(entrantName(row)), note && ` (${note})`);
  const options = byName(view.standings.filter(applies)).map((row) => option(row, noteOn(row, view)));
  return h('select', { id: 'entrant', required: true }, h('option', { value: '' }, 'Choose…'), ...options);
}

/**
 * For a dialog that is about to open. It gives nothing if the rows cannot be had, and then says why.
 * @param {EventView} view
 */
export async function withAllRows(view) {
  /** @type {import('../ui/api.js').Answer<EventView>} */
  const answer = hasAllRows(view) ? { ok: true, body: view } : await ask(`/api/events/${view.event}`);
  if (!answer.ok) notify(answer.message);
  // On a slow link, the button may have been pressed again.
  return answer.ok && !document.querySelector('dialog') ? answer.body : undefined;
}
