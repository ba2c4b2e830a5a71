// Players, their keys and their other devices.
import { connectBot } from './bot.js';
import { button } from './page.js';

export const keyOf = (page) => page.evaluate(() => JSON.parse(localStorage['connect4.key']));

export async function overviewOf(server, key) {
  return (await fetch(`${server.loopbackUrl}/api/me`, { headers: { authorization: `Bearer ${key}` } })).json();
}

/** Opens the dialog with the private link, and gives the link. */
export async function openPrivateLink(page) {
  await button(page, 'Continue on another device').click();
  await page.getByRole('img', { name: 'QR code of the private link' }).waitFor();
  return page.getByRole('textbox', { name: 'Private link' }).inputValue();
}

export async function takePrivateLink(page, url) {
  await page.goto(url);
  await button(page, 'Yes, these are my games').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** The player of `key` wins `count` games of one move in one room, where the opponent, who has a key too, resigns each. */
export async function playedGames(t, server, key, { count, opponent }) {
  const own = await connectBot(t, server, { hello: { key }, type: 'create', name: 'Ada' });
  const other = await connectBot(t, server, { hello: { key: own.room.repeat(3) }, type: 'join', room: own.room, name: opponent });
  for (let game = 1; game <= count; game++) {
    if (game > 1) for (const side of [own, other]) side.send('restart');
    await other.until((state) => state.game === game);
    (game % 2 ? own : other).send('move', { column: 4 });
    await other.until((state) => state.moves === '4');
    other.send('resign');
    await own.until((state) => state.game === game && state.result);
  }
  return { room: own.room, own, other };
}

/** Makes a blank page's browser the player of `key`, as if it had played before. */
export function giveKey(page, key, name = 'Ada') {
  return page.context().addInitScript((kept) => {
    if (location.protocol !== 'about:' && !localStorage.wasGivenKey) Object.assign(localStorage, kept, { wasGivenKey: true });
  }, { 'connect4.key': `"${key}"`, 'connect4.keyInUse': 'true', 'connect4.name': JSON.stringify(name) });
}

/** A finished game of `key`'s against someone with a key. Gives that one's key, and ways for them to act. */
export async function pastOpponent(t, server, key, name, settings) {
  const own = await connectBot(t, server, { hello: { key }, type: 'create', name: 'Ada', ...settings });
  const hello = { key: own.room.repeat(3) };
  const other = await connectBot(t, server, { hello, type: 'join', room: own.room, name });
  own.send('move', { column: 4 });
  await other.until((state) => state.moves === '4');
  other.send('resign');
  await own.until((state) => state.result);
  const { player } = await overviewOf(server, key);
  const enter = (fields) => connectBot(t, server, { hello, name, ...fields });
  return { room: own.room, key: hello.key, enter, challenge: (terms) => enter({ type: 'create', opponent: player, patient: true, days: 3, ...terms }) };
}

/** A slow game at `moves`, whose seat 2 is `key`'s and has no socket. Gives the opponent. */
export async function slowGame(t, server, key, name, moves, settings) {
  const other = await connectBot(t, server, { type: 'create', name, patient: true, ...settings });
  const own = await connectBot(t, server, { hello: { key }, type: 'join', room: other.room, name: 'Ada' });
  for (const side of [other, own]) side.follow(moves);
  await other.until((state) => state.moves === moves);
  own.close();
  await other.until((state) => !state.players[1].connected);
  return other;
}
