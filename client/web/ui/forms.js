import { h, setText } from './dom.js';
/** @import { Child } from './dom.js' */

/**
 * A form that acts in place of loading a page.
 * @param {string | null} className
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function createForm(className, submit, ...children) {
  const form = h('form', { class: className, onsubmit: submit }, ...children);
  form.addEventListener('submit', (event) => event.preventDefault());
  return form;
}

/**
 * A form that needs the server. While it waits its button says so, and a failure's reason stands above that.
 * @param {string} className
 * @param {() => Promise<string | null | undefined>} act Gives the reason if it fails.
 * @param {Element} submit
 * @param {Child[]} children With `submit` among them.
 */
export function createSlowForm(className, act, submit, ...children) {
  const [label, problem] = [submit.textContent, errorLine()];

  async function send() {
    if (submit.textContent !== label) return;
    problem.remove();
    setText(submit, 'One moment…');
    setText(problem, await act());
    setText(submit, label);
    if (problem.textContent) submit.before(problem);
  }

  return createForm(className, send, ...children);
}

/**
 * Radio buttons with a hint under each. The first is chosen.
 * @template {{ label: string, hint: string }} Way
 * @param {string} legend
 * @param {Way[]} ways
 * @param {(way: Way) => void} choose
 */
export function createWays(legend, ways, choose) {
  const radios = ways.map((way, index) => {
    const [id, hint] = [`way-${index}`, h('span', { class: 'hint', id: `hint-${index}` }, way.hint)];
    const input = h('input', { type: 'radio', name: 'way', id, checked: index === 0, 'aria-describedby': hint.id, onchange: () => choose(way) });
    return h('div', { class: 'way' }, input, h('label', { for: id }, way.label), hint);
  });
  return h('fieldset', {}, h('legend', { class: 'unseen' }, legend), ...radios);
}

/** @param {string} id Of a field whose text is there to be copied. */
export function readOnlyInput(id) {
  return h('input', { id, readonly: true, onfocus: (event) => event.target.select() });
}

/** @param {Child[]} words */
export function errorLine(...words) {
  return h('p', { class: 'error', role: 'alert' }, ...words);
}

/**
 * Cuts what is too long, and says so. It counts as the server does; `maxlength` would count an emoji twice.
 * @param {HTMLInputElement} input Within a `field`.
 * @param {number} limit
 */
export function limitLength(input, limit) {
  const cut = errorLine(`Only the first ${limit} characters fit.`);
  input.addEventListener('input', () => {
    const characters = [...input.value.trimStart()];
    if (characters.length <= limit) return cut.remove();
    input.value = characters.slice(0, limit).join('');
    input.after(cut);
  });
}
