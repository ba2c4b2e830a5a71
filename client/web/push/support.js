// What this browser is, and whether it can have notices.
import { serverPushKey } from '../online/server-rules.js';

export const DENIED = "Notices are blocked for this site in your browser's settings.";

/** Each user agent also names those after it. */
const BROWSERS = { 'Edg': 'Edge', 'OPR': 'Opera', 'SamsungBrowser': 'Samsung Internet', 'Firefox|FxiOS': 'Firefox', 'Chrome|CriOS': 'Chrome', 'AppleWebKit': 'Safari' };
const SYSTEMS = { Android: 'Android', iPhone: 'iPhone', iPad: 'iPad', Windows: 'Windows', CrOS: 'ChromeOS', Macintosh: 'Mac', Linux: 'Linux' };

/** Such as "Firefox on Android". */
export function deviceLabel() {
  return [named(BROWSERS) ?? 'A browser', system()].filter(Boolean).join(' on ');
}

/** Why notices cannot work here, if so. The server's rules must have been heard. */
export function obstacle() {
  if (!serverPushKey()) return 'This server sends no notices.';
  if (!isSecureContext) return 'Notices need HTTPS, and this site is on plain HTTP.';
  if (navigator.serviceWorker && window.PushManager && window.Notification) return Notification.permission === 'denied' ? DENIED : null;
  if (/^iP/.test(system() ?? '')) return `On an ${system()}, notices need version 16.4 or later and this site on the Home Screen: choose Share, then Add to Home Screen.`;
  return 'This browser cannot receive notices, or not in a private window.';
}

/** An iPad calls itself a Mac. */
function system() {
  const name = named(SYSTEMS);
  return name === 'Mac' && navigator.maxTouchPoints > 1 ? 'iPad' : name;
}

/** @param {Record<string, string>} names By what stands for each in a user agent. */
function named(names) {
  return Object.entries(names).find(([sign]) => new RegExp(sign).test(navigator.userAgent))?.[1];
}
