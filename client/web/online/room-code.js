/** Eight letters and digits after `/r/`, `/e/` or `/embed/`, which spaces and dashes may part, then what the link asks for. */
const LINK = /\/([re]|embed)\/[^a-z\d/]*((?:[a-z\d][\s\p{Pd}]*){7}[a-z\d])(?![a-z\d])(?:\/(\d+))?(\S*)/u;

/**
 * Reads a typed or pasted room code, or a link to a room or an event, which may stand in a sentence.
 * The server judges whether the room exists.
 * @param {string} typed
 * @returns {{ room: string, game: number | null, watch: boolean, projector: boolean, path: string } | null}
 */
export function readRoomCode(typed) {
  // A mail filter may have escaped the link, even twice. Outside ASCII, an escape can only be a dash, a quote or the like.
  const unescaped = typed.replace(/%(?:25)?([\da-f]{2})/gi, (_, hex) => (/^[0-7]/.test(hex) ? String.fromCharCode(parseInt(hex, 16)) : ' '));
  const text = unescaped.toLowerCase();
  const [, kind = 'r', code = text, number, rest = ''] = text.match(LINK) ?? [];
  const room = code.replace(/[^\p{L}\p{N}]/gu, '');
  if (!/^[a-z\d]{8}$/.test(room)) return null;
  const game = number ? Number(number) : null;
  const watch = kind === 'embed' || /[?&]watch(?![a-z\d])/.test(rest);
  const projector = kind === 'e' && /[?&]projector/.test(rest);
  const ending = kind === 'e' ? projector && '?projector' : game !== null ? `/${game}` : watch && '?watch';
  return { room, game, watch, projector, path: `/${kind === 'e' ? 'e' : 'r'}/${room}${ending || ''}` };
}

/** What this page's own address asks for. The address is tidied, as people copy it from there. */
export function readAddress() {
  const link = readRoomCode(location.pathname + location.search);
  if (link) history.replaceState(history.state, '', link.path);
  return link;
}
