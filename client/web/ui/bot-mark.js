import { h } from './dom.js';

/**
 * The mark that goes before a bot's name, where no long name can push it out of view. No name can imitate its look.
 * @param {boolean | undefined} isBot
 * @returns {import('./dom.js').Child[]}
 */
export function botMark(isBot) {
  return isBot ? [h('span', { class: 'bot' }, 'Bot'), ' '] : [];
}
