import { h, svg } from './dom.js';

/** @typedef {{ url: string, local_only: boolean, qr: { size: number, path: string } }} DrawnLink */

/** The blank border that scanners need, in modules. */
const QUIET_ZONE = 4;

/**
 * @param {DrawnLink['qr']} qr
 * @param {string} what The link's name, such as "the invite".
 */
export function qrCode({ size, path }, what) {
  const viewBox = [-QUIET_ZONE, -QUIET_ZONE, size + 2 * QUIET_ZONE, size + 2 * QUIET_ZONE].join(' ');
  return svg('svg', { class: 'qr', viewBox, role: 'img', 'aria-label': `QR code of ${what}` }, svg('path', { d: path }));
}

export function localOnlyWarning() {
  return h('p', { class: 'error' }, 'Only this machine can open the link. For others to reach it, run the server on a network address (--listen).');
}
