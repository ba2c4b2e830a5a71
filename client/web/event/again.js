import { isBlank } from '../game/names.js';
import { askThenAct } from '../ui/confirm.js';
import { field, h } from '../ui/dom.js';
import { createStartField, createTitleField, openMade } from './making.js';
import { suggestedRounds } from './plan.js';
import { FORMAT_NAMES } from './wording.js';
/** @import { EventView } from '../wire.js' */

/**
 * The dialog that makes the next event of a season.
 * @param {import('./organiser.js').Organiser} organiser
 * @param {EventView} view
 */
export function askToRunAgain(organiser, view) {
  const title = createTitleField(view.name);
  const format = h('select', { id: 'format' }, ...Object.entries(FORMAT_NAMES).map(([value, name]) => h('option', { value, selected: value === view.format }, name)));
  const start = createStartField(view.starts_at ? sameTimeNextWeek(view.starts_at) : undefined);

  async function act() {
    const name = isBlank(title.input.value) ? view.name : title.input.value.trim();
    const changed = format.value !== view.format && { format: format.value, rounds: format.value === 'swiss' ? suggestedRounds(view.entrants) : undefined };
    return start.problem() ?? openMade(await organiser.ask('POST', '/next', { name, starts_at: start.value(), ...changed }), name);
  }

  const content = [
    h('p', {}, "The next event has the same settings, and its points add up with these in the season's table. The first event's link and QR code lead on to it."),
    ...(view.next ? [h('p', {}, h('b', {}, 'One has been made already.'), ' Unless it was deleted, this opens it as it is.')] : []),
    title.element,
    field('Format', format),
    start.element,
  ];
  askThenAct({ title: 'Run it again', content, yes: 'Create the next event', no: 'Cancel', act });
}

/**
 * By the reader's calendar, so a change of the clocks does not move the hour.
 * @param {string} last
 */
function sameTimeNextWeek(last) {
  const date = new Date(last);
  do date.setDate(date.getDate() + 7);
  while (date.getTime() < Date.now());
  return date;
}
