/** @typedef {Node | string | false | null | undefined} Child Strings become text, never markup. */

/**
 * Makes an element. `onclick` and the like add listeners; false and null leave an attribute out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | ((event: any) => unknown)>} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  // After Back, a browser would put a control's old value back and tell no script, so the page would act on another than it shows.
  if (tag === 'input' || tag === 'select') element.setAttribute('autocomplete', 'off');
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== null) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...present(children));
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * A button that acts once on a double click, whose second half may land on a changed page.
 * @param {string} text
 * @param {() => unknown} action
 * @param {string | null} [className]
 */
export function button(text, action, className = null) {
  const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 || action();
  return h('button', { class: className, onclick }, text);
}

/**
 * A control with its label above it.
 * @param {string} label
 * @param {HTMLElement} control It needs an id.
 */
export function field(label, control) {
  return h('div', { class: 'field' }, h('label', { for: control.id }, label), control);
}

/**
 * Someone's name or words, kept from reordering the text around them.
 * @param {string} text
 */
export function isolated(text) {
  return h('bdi', {}, text);
}

/**
 * Gives `parent` these children. Those that stay are not touched, so they keep the focus.
 * @param {Element} parent
 * @param {(Element | false | null | undefined)[]} children
 * @param {HTMLElement} [heir] With it, a child that moves keeps the focus too, and one that goes passes the focus to it.
 */
export function setChildren(parent, children, heir) {
  const focused = document.activeElement;
  const wanted = present(children);
  for (const child of [...parent.children]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
  if (heir && focused instanceof HTMLElement && focused !== document.activeElement) (focused.isConnected ? focused : heir).focus({ preventScroll: true });
}

/**
 * Replaces the content only if it reads differently, so that a live region speaks once.
 * @param {Element} element
 * @param {Child[]} content
 */
export function setText(element, ...content) {
  const parts = present(content);
  const text = parts.map((part) => (typeof part === 'string' ? part : part.textContent)).join('');
  if (element.textContent !== text) element.replaceChildren(...parts);
}

/**
 * Makes `content` the page's content.
 * @param {Node[]} content
 */
export function mount(...content) {
  document.querySelector('main')?.replaceChildren(...content);
}

/**
 * Whether a key press is free to be a shortcut: not typing, not in a dialog, not the browser's.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  // No list of choices beside a board has a use for digits.
  const busy = event.target instanceof Element && event.target.closest(`input:not([type=range]), textarea, dialog${/^\d$/.test(event.key) ? '' : ', select'}`);
  return !(busy || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey);
}

export function prefersStillness() {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}

/**
 * @template T
 * @param {(T | false | null | undefined)[]} items
 */
function present(items) {
  return /** @type {T[]} */ (items.filter(Boolean));
}
