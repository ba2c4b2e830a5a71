import { readRoomCode } from '../online/room-code.js';
import { ask } from '../ui/api.js';
import { field, h } from '../ui/dom.js';
import { createForm, errorLine } from '../ui/forms.js';

/** A link to one of the pages that have no code. A private link is one. */
const OWN_PAGE = /(?:^|\/\/[^/\s]+|^[^/\s]+)(\/(?:(?:me|tv|local|computer|analysis|puzzles|leaders|knight|organise|about\/[\w-]+)\/?(?:[?#]\S*|(?![\w.-]*\w))|\?(?:seek|moves)=\S+))/;
/** Each place where a code could start, in one group or two. */
const CODES = /\b(?=([2-9a-hjkmnp-z]{4}[\s\p{Pd}]?[2-9a-hjkmnp-z]{4})\b)/gu;
/** Each wrong code counts as a guess against the reader's address. */
const MOST_TRIED = 3;

/** The field for the code or link of a room or an event. A wrong one is explained here, where it can be mended. */
export function createCodeForm() {
  const input = h('input', {
    id: 'code',
    placeholder: 'A code or a link',
    autocapitalize: 'none',
    spellcheck: 'false',
    oninput: () => problem.remove(),
  });
  const problem = errorLine();
  const row = h('div', { class: 'row' }, field('Room code', input), h('button', {}, 'Join'));

  async function join() {
    const typed = input.value;
    const ownPage = typed.match(OWN_PAGE);
    if (ownPage) return location.assign(ownPage[1]);
    const whole = readRoomCode(typed);
    const codes = whole ? [whole] : likeliestCodes(typed).flatMap((code) => readRoomCode(code) ?? []);
    if (!codes.length) return explain('There is no code in that. A room code has 8 letters and digits.');
    for (const code of codes) {
      // A replay outlives its room.
      if (code.game !== null) return location.assign(code.path);
      /** @type {import('../ui/api.js').Answer<{ kind: string }>} */
      const answer = await ask(`/api/codes/${code.room}`);
      if (answer.ok) return location.assign(code.path.replace(/[re]/, answer.body.kind === 'event' ? 'e' : 'r') + (typed.match(/#organiser=\S*/) ?? ''));
      const played = answer.missing ? await ask(`/api/rooms/${code.room}/games?limit=1`) : answer;
      if (played.ok) return location.assign(`/r/${code.room}`);
      if (!played.missing) return explain(played.message);
    }
    explain('No room has this code, and no event. It may be mistyped, or have expired.');
  }

  /** @param {string} text */
  function explain(text) {
    problem.textContent = text;
    row.after(problem);
  }

  return createForm('card', join, row);
}

/**
 * Words can pass for a code too, or for half of one. Those with the most digits count, and the server says which is real.
 * @param {string} sentence
 */
function likeliestCodes(sentence) {
  const digits = (/** @type {string} */ code) => code.replace(/\D/g, '').length;
  const codes = [...sentence.toLowerCase().matchAll(CODES)].map(([, code]) => code);
  const most = Math.max(...codes.map(digits));
  return codes.filter((code) => digits(code) === most).reverse().slice(0, MOST_TRIED);
}
