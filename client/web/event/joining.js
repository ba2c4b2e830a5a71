// The ways into an event: its link, its code and the QR code of the link.
import { ask } from '../ui/api.js';
import { reportLimit } from '../ui/notices.js';
import { qrCode } from '../ui/qr-code.js';

const ASK_AGAIN_MS = 3000;

/**
 * @typedef {object} Joining
 * @property {string} code In two groups, for reading aloud.
 * @property {string} url
 * @property {Element | null} qr
 * @property {boolean} localOnly Whether no other machine can open the link.
 */

/**
 * The server knows an address that other machines can reach, where this page's may not be one.
 * @param {string} event
 * @param {() => void} changed
 * @returns {() => Joining} The server is asked at the first call, so that a room full of phones draws no QR codes.
 */
export function findJoining(event, changed) {
  const path = `/e/${event}`;
  /** @type {Joining} */
  let joining = { code: event.replace(/..../, '$& '), url: location.origin + path, qr: null, localOnly: false };
  let asked = false;

  async function fetchLink() {
    asked = true;
    /** @type {import('../ui/api.js').Answer<import('../ui/qr-code.js').DrawnLink>} */
    const answer = await ask('/qr', { method: 'POST', json: { origin: location.origin, path } });
    reportLimit(answer);
    if (!answer.ok) return void (answer.missing || setTimeout(fetchLink, ASK_AGAIN_MS));
    joining = { ...joining, url: answer.body.url, qr: qrCode(answer.body.qr, 'the event'), localOnly: answer.body.local_only };
    changed();
  }

  return () => {
    if (!asked) fetchLink();
    return joining;
  };
}
