// What must hold of any page's layout, in any window.

/**
 * Runs in the page, and lists what is wrong: sideways scroll, things that overlap, text that is cut
 * off, broken or has left its control, and a board or an open question out of view.
 */
export function layoutFaults() {
  const SLACK = 1;
  const root = document.documentElement;
  const scope = document.querySelector('dialog[open]') ?? document.body;
  const CONTROLS = 'a, button, input, select, textarea, summary';
  /** These lie over something by design: the winner's banner and the columns' values over the drop buttons, a label in its field. */
  const LAYERED = [['.stage h1, .outcomes', '.drops'], [':is(.toolbar, .chat) .field label', ':is(.toolbar, .chat) .field input']];
  const faults = [];
  const name = (element) => `<${element.localName} ${element.className.baseVal ?? element.className}> ${(element.ariaLabel ?? element.textContent).slice(0, 30)}`;
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);
  const styles = new Map();
  const style = (element) => styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
  const isSeen = (element) => !element.closest('.passing, option, noscript') && lineage(element).every((each) => style(each).clipPath !== 'inset(50%)');
  const sticksOut = (inner, outer) => inner.left < outer.left - SLACK || inner.right > outer.right + SLACK || inner.top < outer.top - SLACK || inner.bottom > outer.bottom + SLACK;
  const common = (one, other) => ({
    left: Math.max(one.left, other.left),
    right: Math.min(one.right, other.right),
    top: Math.max(one.top, other.top),
    bottom: Math.min(one.bottom, other.bottom),
  });
  const hasArea = ({ left, right, top, bottom }) => right - left > SLACK && bottom - top > SLACK;

  /** The part of `box` that the element's ancestors let through. Only a scrolling list, a cross table's frame and a name's ellipsis may hide any. */
  function visiblePart(element, box) {
    for (const frame of lineage(element).filter((each) => each !== root && style(each).overflowX !== 'visible')) {
      const edges = frame.getBoundingClientRect();
      const scrolls = style(frame).overflowY === 'auto' && (frame.matches('.sideways') || frame.scrollWidth <= frame.clientWidth + SLACK);
      if (hasArea(box) && sticksOut(box, edges) && !scrolls && style(frame).textOverflow !== 'ellipsis') faults.push(`${name(element)} is cut off`);
      box = common(box, edges);
    }
    return box;
  }

  const things = [];
  const add = (element, box) => things.push({ element, box: visiblePart(element, box) });
  for (const element of scope.querySelectorAll(`${CONTROLS}, .board, .qr, .seat .disc`)) {
    if (isSeen(element) && !element.matches('[type=range]')) for (const box of element.getClientRects()) add(element, box);
  }
  const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !isSeen(element)) continue;
    // Words that are all capitals or overlong are the scenes' names and chat lines, which may break anywhere.
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/\b[A-Z]?[a-z]{2,14}\b/g)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      const lines = new Set([...range.getClientRects()].filter((box) => box.width > SLACK).map((box) => box.top));
      if (lines.size > 1) faults.push(`"${word}" is broken across lines`);
    }
    range.selectNodeContents(texts.currentNode);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // A line's box is taller than its letters.
      add(element, { left, right, top: top + height / 5, bottom: bottom - height / 5 });
      const holder = element.closest('button, .button, .card, .seat, .way, .outcomes li, .roll li, .step, .slide > *');
      const { box } = things.at(-1);
      if (holder && hasArea(box) && sticksOut(box, holder.getBoundingClientRect())) faults.push(`${name(element)} leaves ${name(holder)}`);
    }
  }

  things.forEach((one, index) => {
    if (hasArea(one.box) && (one.box.left < -SLACK || one.box.right > root.clientWidth + SLACK)) faults.push(`${name(one.element)} is off the side`);
    for (const other of things.slice(0, index)) {
      if (!hasArea(common(one.box, other.box))) continue;
      const pair = [one.element, other.element];
      const isNested = one.element.contains(other.element) || other.element.contains(one.element);
      const isLayered = LAYERED.some((layers) => layers.every((layer) => pair.some((element) => element.closest(layer))));
      if (!isNested && !isLayered) faults.push(`${name(one.element)} overlaps ${name(other.element)}`);
    }
  });

  if (root.scrollWidth > root.clientWidth) faults.push('the page scrolls sideways');
  if (document.querySelector('.slide') && root.scrollHeight > root.clientHeight) faults.push('the projector scrolls');
  const view = { left: 0, top: 0, right: root.clientWidth, bottom: root.clientHeight };
  // The live boards of the start page and of an event's hall are extras, and a wall that is too large for its window scrolls.
  const essentials = '.board:not(.featured *, .live *, .wall.scrolls *), .chessboard, .game [role=status], .prompt, .questions > *, .trouble, body:not(:has(.questions > *)) .toolbar';
  for (const element of document.querySelectorAll(essentials)) {
    if (sticksOut(element.getBoundingClientRect(), view)) faults.push(`${name(element)} is out of view`);
  }
  return [...new Set(faults)];
}
