const DARK = /\(prefers-color-scheme: ?dark\)/;
/** Conditions that always hold, and never. */
const STAND_INS = new Map([['dark', '(min-width: 0px)'], ['light', '(max-width: 0px)']]);

/**
 * Applies an embed's `theme` and `background`.
 * @param {URLSearchParams} options
 */
export function applyLook(options) {
  document.documentElement.classList.toggle('transparent', options.get('background') === 'transparent');
  const standIn = STAND_INS.get(options.get('theme') ?? '');
  if (!standIn) return;
  // The stylesheets have each theme once, under the reader's preference. This overrules that.
  for (const rule of [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules])) {
    if (rule instanceof CSSMediaRule) rule.media.mediaText = rule.media.mediaText.replace(DARK, standIn);
  }
}
