import { button, h, mount } from '../ui/dom.js';
import { loadRules } from './rules.js';

/**
 * Starts a page that can show nothing until it has the rules.
 * @param {(rules: import('./rules.js').Rules) => void} start
 */
export function withRules(start) {
  mount(h('p', { class: 'message', role: 'status' }, 'Loading…'));
  loadRules().then(start, () => {
    const problem = h('p', { role: 'status' }, 'The rules could not be loaded.');
    mount(h('div', { class: 'message' }, problem, button('Try again', () => withRules(start))));
  });
}
