// Players with ratings.
import { connectBot } from './bot.js';

export const keyFor = (name) => `the-key-of-the-player-${encodeURIComponent(name)}`;

/** The two play so many rated games, which they win in turn, the first player first. */
export async function playRated(t, server, [one, other], count, terms) {
  const host = await connectBot(t, server, { hello: { key: keyFor(one) }, type: 'create', name: one, rated: true, ...terms });
  const guest = await connectBot(t, server, { hello: { key: keyFor(other) }, type: 'join', room: host.room, name: other });
  // Each answers at once, since to wait for every state would take far longer.
  [host, guest].forEach((side, index) => {
    side.onState = ({ game, status, offer }) => {
      if (status === 'playing' && game % 2 === index) side.send('resign', { game });
      if (status === 'over' && game < count && offer?.by !== side.seat) side.send('restart', { game });
    };
    side.onState(side.state);
  });
  await host.until(({ game, result }) => game === count && result);
  return host.room;
}

/** Six players meet until they are all ranked, and those in `listed` join the leaderboards. */
export async function rankedClub(t, server, names, listed) {
  const pairs = names.flatMap((one, index) => names.slice(index + 1).map((other) => [one, other]));
  await Promise.all(pairs.map((pair) => playRated(t, server, pair, 6)));
  for (const name of listed) {
    await fetch(`${server.loopbackUrl}/api/me/listing`, { method: 'PUT', headers: { authorization: `Bearer ${keyFor(name)}` }, body: JSON.stringify({ name }) });
  }
}
