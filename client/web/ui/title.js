/** What the operator calls this site. */
const SITE_NAME = document.querySelector('.brand')?.textContent ?? '';

/** @param {string} [subject] What the tab shows, unless that is the site as a whole. */
export function setTitle(subject) {
  document.title = subject ? `${subject} · ${SITE_NAME}` : SITE_NAME;
}
