// The routes that a player's key opens.
import { ask } from '../ui/api.js';
import { playerKey } from './key.js';
/** @import { Answer } from '../ui/api.js' */
/** @import { History, Overview } from '../wire.js' */

/** @returns {Promise<Answer<Overview>>} */
export function fetchOverview(key = playerKey()) {
  return ask('/api/me', { key });
}

/**
 * @param {number} limit
 * @param {{ before?: string | null, key?: string }} [options]
 * @returns {Promise<Answer<History>>}
 */
export function fetchHistory(limit, { before, key = playerKey() } = {}) {
  return ask(`/api/me/games?limit=${limit}${before ? `&before=${encodeURIComponent(before)}` : ''}`, { key });
}
