// The ways into a room or an event: its link, its code and the QR code of the link.
import { askUntilAnswered } from '../ui/background.js';
import { sleep } from '../ui/lifetime.js';
import { localOnlyWarning, qrCode } from '../ui/qr-code.js';

/** After this long without the server's word, the page's own address serves. */
const PATIENCE_MS = 3000;

/**
 * @typedef {object} Joining
 * @property {string} code In two groups, for reading aloud.
 * @property {string} url
 * @property {Element} [qr]
 * @property {Element | false} [warning] If no other machine can open the link.
 * @property {boolean} [isSettled] Whether the server has answered, or has taken too long.
 */

/**
 * The server knows an address that other machines can reach, where this page's may not be one.
 * @param {AbortSignal} signal
 * @param {string} path Such as `/r/p4wq7zhn`.
 * @param {() => void} changed
 * @returns {() => Joining} The server is asked at the first call, so that a room full of phones draws no QR codes.
 */
export function findJoining(signal, path, changed) {
  const what = path.startsWith('/e/') ? 'the event' : 'the invite';
  /** @type {Joining} */
  const joining = { code: path.slice(3).replace(/..../, '$& '), url: location.origin + path };
  /** @type {Promise<void> | undefined} */
  let asking;

  async function fetchLink() {
    sleep(signal, PATIENCE_MS).then(() => joining.isSettled || settle({}));
    /** @type {import('../ui/api.js').Answer<import('../ui/qr-code.js').DrawnLink>} */
    const answer = await askUntilAnswered(signal, '/qr', { method: 'POST', json: { origin: location.origin, path } });
    settle(answer.ok ? { url: answer.body.url, qr: qrCode(answer.body.qr, what), warning: answer.body.local_only && localOnlyWarning() } : {});
  }

  /** @param {Partial<Joining>} facts */
  function settle(facts) {
    Object.assign(joining, facts, { isSettled: true });
    changed();
  }

  return () => {
    asking ??= fetchLink();
    return joining;
  };
}
