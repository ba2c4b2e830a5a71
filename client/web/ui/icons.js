import { h, svg } from './dom.js';

const PATHS = {
  first: 'M6 5v14M18 6l-7 6 7 6',
  previous: 'M15 6l-7 6 7 6',
  next: 'M9 6l7 6-7 6',
  last: 'M18 5v14M6 6l7 6-7 6',
  sound: 'M4 10v4h3l5 4V6l-5 4zM16 9q2.5 3 0 6M19 6q4.5 6 0 12',
  silence: 'M4 10v4h3l5 4V6l-5 4zM16 9.5l5 5M21 9.5l-5 5',
  eye: 'M2 12q10-13 20 0-10 13-20 0M12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5',
};

/** @param {keyof PATHS} name */
export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: PATHS[name] }));
}

/**
 * @param {keyof PATHS} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return h('button', { class: 'quiet square', 'aria-label': label, title: label, onclick }, icon(name));
}
