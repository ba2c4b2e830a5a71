/** Eight letters and digits after `/r/`, which spaces and dashes may part, then what the link asks for. */
const LINK = /\/r\/[^a-z\d/]*((?:[a-z\d][\s\p{Pd}]*){7}[a-z\d])(?![a-z\d])(?:\/(\d+))?(\S*)/u;

/**
 * Reads a typed or pasted room code, or a link to a room, which may stand in a sentence.
 * The server judges whether the room exists.
 * @param {string} typed
 * @returns {{ room: string, game: number | null, watch: boolean, path: string } | null}
 */
export function readRoomCode(typed) {
  // A mail filter may have escaped the link, even twice. Outside ASCII, an escape can only be a dash, a quote or the like.
  const unescaped = typed.replace(/%(?:25)?([\da-f]{2})/gi, (_, hex) => (/^[0-7]/.test(hex) ? String.fromCharCode(parseInt(hex, 16)) : ' '));
  const text = unescaped.toLowerCase();
  const [, code = text, number, rest = ''] = text.match(LINK) ?? [];
  const room = code.replace(/[^\p{L}\p{N}]/gu, '');
  if (!/^[a-z\d]{8}$/.test(room)) return null;
  const game = number ? Number(number) : null;
  const watch = /[?&]watch(?![a-z\d])/.test(rest);
  return { room, game, watch, path: `/r/${room}${game !== null ? `/${game}` : watch ? '?watch' : ''}` };
}

/** What this page's own address asks for. The address is tidied, as people copy it from there. */
export function readAddress() {
  const link = readRoomCode(location.pathname + location.search);
  if (link) history.replaceState(history.state, '', link.path);
  return link;
}
