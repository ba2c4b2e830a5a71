// On a projector nothing can be scrolled or pointed at, so a text that is too long is made smaller and never cut.

const MOST_PASSES = 12;
const LEAST_STEP = 0.94;

/**
 * Marks as `long` each name and line that overflows, which may let it wrap, and then lowers its `--fit` until it fits.
 * @param {Element} root
 */
export function fitTexts(root) {
  let texts = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll('.name, .line'))];
  for (const text of texts) {
    text.classList.remove('long');
    text.style.removeProperty('--fit');
  }
  // Each pass measures all before it changes any, so the page is laid out once for it.
  for (let pass = 0; pass < MOST_PASSES && texts.length; pass++) {
    texts = texts.filter(overflows);
    const steps = texts.map((text) => Math.min(LEAST_STEP, text.clientWidth / text.scrollWidth));
    texts.forEach((text, index) => {
      if (pass === 0) text.classList.add('long');
      else text.style.setProperty('--fit', String(Number(text.style.getPropertyValue('--fit') || 1) * steps[index]));
    });
  }
}

/** @param {HTMLElement} text */
function overflows(text) {
  // Letters reach a little beyond a tight line, and a further line by much more.
  if (text.scrollHeight > 1.25 * text.clientHeight) return true;
  // An ellipsis appears for a fraction of a pixel, which `scrollWidth` rounds away.
  const range = document.createRange();
  range.selectNodeContents(text);
  return range.getBoundingClientRect().width > text.getBoundingClientRect().width + 0.01;
}
