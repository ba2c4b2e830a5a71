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
