// Pick a square and see how a knight moves from there. The server works out the moves.
import { createChessboard } from '../knight/chessboard.js';
import { ask } from '../ui/api.js';
import { field, h, mount, setText } from '../ui/dom.js';
import { createForm } from '../ui/forms.js';
import '../ui/offline-copy.js';
/** @import { Moves } from '../knight/chessboard.js' */

const chessboard = createChessboard(choose);
const input = h('input', { id: 'square', placeholder: 'A1', autocapitalize: 'characters', oninput: typed, onfocus: (event) => event.target.select() });
const status = h('p', { role: 'status' }, 'Choose a square, or type its name.');
/** Counts the questions asked, so that a slow answer to an old one is dropped. */
let asked = 0;

document.querySelector('.masthead nav')?.append(h('a', { class: 'button quiet', href: '/' }, 'Play Connect Four'));
mount(
  h(
    'div',
    { class: 'knight-page' },
    h('h1', {}, 'The knight board'),
    chessboard.element,
    createForm('card', placeTyped, field('Square', input), status),
  ),
);

/** @param {string} square */
function choose(square) {
  input.value = square;
  place(square);
}

function typed() {
  // A letter after a whole square begins the next one.
  const [, next] = input.value.match(/^\s*[a-h][1-8]\s*([a-z].*)/i) ?? [];
  if (next) input.value = next;
  if (input.value.trim().length >= 2) placeTyped();
}

function placeTyped() {
  const square = input.value.replace(/\s/g, '').toUpperCase();
  if (/^[A-H][1-8]$/.test(square)) return void place(square);
  asked++;
  say('A square is a letter from A to H and a digit from 1 to 8, such as G1.', true);
}

/** @param {string} square */
async function place(square) {
  const question = ++asked;
  chessboard.moveTo(square);
  /** @type {import('../ui/api.js').Answer<Moves>} */
  const answer = await ask(`/api/knight/${square}`);
  if (question !== asked) return;
  if (!answer.ok) return say(`${answer.message} Choose the square again to retry.`, true);
  chessboard.mark(answer.body);
  const targets = answer.body.moves.map((move) => move.to).sort();
  say(`From ${square} the knight can go to ${new Intl.ListFormat('en-GB').format(targets)}.`, false);
}

/**
 * @param {string} text
 * @param {boolean} isProblem
 */
function say(text, isProblem) {
  setText(status, text);
  status.classList.toggle('error', isProblem);
}
