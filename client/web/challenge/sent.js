// The challenges that this browser has made or waited in. The server keeps no trace of one that was
// declined, so this is how its maker comes to hear of that.
import { ask } from '../ui/api.js';
import { load, save } from '../ui/storage.js';

/** @typedef {{ room: string, opponent: string, fate?: 'closed' | 'told' }} Sent */

const KEPT = 20;

/** The rooms about which the server is being asked. @type {Set<string>} */
const asking = new Set();

/** @param {Sent} sent */
export function noteSent(sent) {
  save('challengesSent', [sent, ...allSent().filter(({ room }) => room !== sent.room)].slice(0, KEPT));
}

/** @param {string} room One that was accepted or withdrawn. */
export function forgetSent(room) {
  if (sentTo(room)) save('challengesSent', allSent().filter((sent) => sent.room !== room));
}

/** @param {string} room */
export function sentTo(room) {
  return allSent().find((sent) => sent.room === room);
}

/** Those that have ended without a game, and whose page the player has yet to see. */
export function closedChallenges() {
  return allSent().filter(({ fate }) => fate === 'closed');
}

/** @param {import('../wire.js').Overview} overview */
export function reviewSent({ rooms }) {
  for (const sent of allSent().filter(({ fate }) => !fate)) {
    const held = rooms.find(({ state }) => state.room === sent.room);
    if (!held) findFate(sent);
    else if (!held.state.challenge) forgetSent(sent.room);
  }
}

/**
 * A room also leaves the player's list when its game has been played.
 * @param {Sent} sent
 */
async function findFate(sent) {
  if (asking.has(sent.room)) return;
  asking.add(sent.room);
  /** @type {import('../ui/api.js').Answer<{ challenge?: boolean }>} */
  let answer = await ask(`/api/rooms/${sent.room}`);
  if (!answer.ok && answer.missing) answer = await ask(`/api/rooms/${sent.room}/games?limit=1`);
  asking.delete(sent.room);
  if (answer.ok && !answer.body.challenge) forgetSent(sent.room);
  const current = sentTo(sent.room);
  if (!answer.ok && answer.missing && current && !current.fate) noteSent({ ...sent, fate: 'closed' });
}

function allSent() {
  return load('challengesSent', /** @type {Sent[]} */ ([])).filter((sent) => typeof sent?.room === 'string');
}
