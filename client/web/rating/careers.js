// The reader's own ratings, from the server and in words.
import { isKeyInUse } from '../online/memory.js';
import { playerKey } from '../player/key.js';
import { ask } from '../ui/api.js';
/** @import { Career, Careers } from '../wire.js' */

/** @typedef {Pick<Career, 'board' | 'pop_out' | 'bot'>} Ladder */

const HELD_BACK = {
  provisional: 'A rating is ranked once it is no longer provisional. That takes a dozen close games or so, and a few more after a long break.',
  few_opponents: 'A rating is ranked once it comes from five different opponents.',
  unproven: 'Much of this rating was won from newcomers. It is ranked once games against others have borne it out.',
};

/**
 * The server takes a key with nothing behind it for a guess, so a newcomer's is not shown to it.
 * @returns {Promise<import('../ui/api.js').Answer<Careers>>}
 */
export async function fetchCareers() {
  return isKeyInUse() ? ask('/api/me/ratings', { key: playerKey() }) : { ok: true, body: { ratings: [] } };
}

/** @param {Ladder} ladder */
export function ladderName({ board, pop_out: popOut, bot }) {
  return `${board.replace('x', '\u00a0×\u00a0')}${popOut ? ' PopOut' : ''}${bot ? ', among bots' : ''}`;
}

/**
 * It is the same for the page and for its route.
 * @param {Ladder} ladder
 */
export function ladderQuery({ board, pop_out: popOut, bot }) {
  return `?board=${board}${popOut ? '&pop_out' : ''}${bot ? '&bots' : ''}`;
}

/**
 * @param {Career} career
 * @param {boolean} isListed
 */
export function placeText({ rank, held_back: why }, isListed) {
  if (why) return HELD_BACK[why] ?? 'This rating is not ranked yet.';
  const place = rank ? `number ${rank.toLocaleString('en')}` : 'outside the best 10,000';
  return isListed ? `You are ${place}.` : `You would be ${place} if you joined the leaderboards.`;
}
