// The number of games that wait, in the tab's title and on the app's icon.

let count = 0;
/** The title as the page has set it, and as it was last shown. */
let [plain, shown] = ['', ''];

// Pages set their titles without knowing of the number.
new MutationObserver(writeTitle).observe(document.querySelector('title') ?? document.head, { childList: true });

/**
 * @param {number} inTitle
 * @param {number} onIcon
 */
export function showCount(inTitle, onIcon) {
  count = inTitle;
  writeTitle();
  // Only an installed app has an icon, and a browser may refuse for any other.
  navigator.setAppBadge?.(onIcon).catch(() => {});
}

function writeTitle() {
  if (document.title !== shown) plain = document.title;
  const wanted = count ? `(${count}) ${plain}` : plain;
  if (document.title !== wanted) document.title = wanted;
  shown = document.title;
}
