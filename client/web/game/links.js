import { h } from '../ui/dom.js';

/** The link from a finished game to its analysis. */
export function createAnalyseLink() {
  const link = h('a', { class: 'button' }, 'Analyse');
  return (/** @type {string} */ moves) => Object.assign(link, { href: `/analysis?moves=${moves}` });
}
