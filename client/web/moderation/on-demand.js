// All that a first game downloads of reporting and blocking: the button.
import { button } from '../ui/dom.js';
import { NOT_LOADED, notify } from '../ui/notices.js';

/** @param {import('./report.js').Subject} subject */
export function reportButton(subject) {
  return button('Report', () => import('./report.js').then(({ askToReport }) => askToReport(subject), () => notify(NOT_LOADED)), 'quiet');
}
