// People choose their own names, so a name alone may not say who is meant.
import { h, isolated } from '../ui/dom.js';

/** The words that the pages use for the reader, for a seat, and for someone with no name. */
const RESERVED = /^(your?( |$)|player ?\d|guest$|free seat$|$)/;
const INVISIBLE = /[\p{DI}\u2800]/gu;
const LOOK_ALIKE_SCRIPTS = /[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}]/u;

/**
 * Whether someone of this name could be taken for the reader, or for someone called `other`.
 * @param {string} name
 * @param {string} [other]
 */
export function isAmbiguous(name, other) {
  return mixesScripts(name) || RESERVED.test(asRead(name)) || (other !== undefined && asRead(name) === asRead(other));
}

/**
 * A name for where it stands by itself. Quotes show that "You" is only what someone is called.
 * @param {string} name
 */
export function shownName(name) {
  if (name === 'Guest' || isBlank(name)) return 'Guest';
  return RESERVED.test(asRead(name)) || mixesScripts(name) ? `“${name}”` : name;
}

/**
 * A name with the mark of a bot before it, where no long name can push that out of view. No name can imitate its look.
 * @param {string} shown As `shownName` gives it.
 * @param {boolean} [isBot]
 */
export function markedName(shown, isBot) {
  // The mark stands for that word in a name such as "Bot (hard)".
  return isBot ? [h('span', { class: 'bot' }, 'Bot'), ' ', isolated(shown.replace(/^bot( +|$)/i, ''))] : [isolated(shown)];
}

/**
 * Whether there is nothing to see in a text.
 * @param {string} text
 */
export function isBlank(text) {
  return !text.replace(INVISIBLE, '').replace(/[\p{Cc}\p{Mn}]/gu, '').trim();
}

/** @param {string} name */
function mixesScripts(name) {
  return /\p{sc=Latin}/u.test(name) && LOOK_ALIKE_SCRIPTS.test(name);
}

/**
 * A name without what the eye passes over: letter case, styled letters, punctuation and invisible characters.
 * @param {string} name
 */
function asRead(name) {
  const visible = name.normalize('NFKC').replace(INVISIBLE, '');
  return visible.replace(/[\s\p{P}]+/gu, ' ').trim().toLowerCase();
}
