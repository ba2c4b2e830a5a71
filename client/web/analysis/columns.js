import { COLUMNS } from '../board/discs.js';
import { movesToWin } from '../engine/outlook.js';
import { h, setText } from '../ui/dom.js';

/** Over each column, what a disc there leads to with best play. */
export function createColumnLabels() {
  const labels = COLUMNS.map(() => h('li'));
  const element = h('ul', { class: 'outcomes', 'aria-label': 'What each column leads to' }, ...labels);

  /**
   * @param {(number | null | undefined)[]} scores Null for a full column, undefined until it is known.
   * @param {number} ply
   */
  function show(scores, ply) {
    const best = scores.includes(undefined) ? NaN : Math.max(...scores.map((score) => score ?? -Infinity));
    scores.forEach((score, index) => {
      const [kind, ...words] = describe(score, ply);
      labels[index].className = score === best ? `${kind} best` : kind;
      setText(labels[index], unseen(`Column ${index + 1}: `), ...words, score === best && unseen(', best'));
    });
    return element;
  }

  return { show };
}

/**
 * @param {number | null | undefined} score
 * @param {number} ply
 * @returns {[string, ...(string | Element)[]]} A class, then the content.
 */
function describe(score, ply) {
  if (score === null) return ['full', unseen('full')];
  if (score === undefined) return ['unknown', unseen('not known yet')];
  if (score === 0) return ['draws', h('span', {}, 'Draws')];
  const distance = h('b', {}, h('span', {}, 'in '), String(movesToWin(score, ply)));
  return score > 0 ? ['wins', h('span', {}, 'Wins '), distance] : ['loses', h('span', {}, 'Loses '), distance];
}

/** @param {string} text */
function unseen(text) {
  return h('span', { class: 'unseen' }, text);
}
