import { button, h, mount } from '../ui/dom.js';
import { showNavigation } from '../ui/site.js';
import { loadRules } from './rules.js';

/**
 * Starts a page that can show nothing until it has the rules.
 * @param {() => void} start
 */
export function withRules(start) {
  mount(h('p', { class: 'message', role: 'status' }, 'Loading…'));
  loadRules().then(start, showRulesProblem);
}

/** @param {Error} error Why the rules, or another file that the page needs, did not load. */
export function showRulesProblem({ message }) {
  showNavigation();
  addEventListener('online', () => location.reload());
  mount(h('div', { class: 'message' }, h('p', { role: 'status' }, message), button('Try again', () => location.reload())));
}
