/**
 * Reads a typed or pasted room code, or a link to a room. The server judges whether it exists.
 * @param {string} typed
 * @returns {{ room: string, rest: string } | null} `rest` is a link's `?watch` or game number.
 */
export function readRoomCode(typed) {
  const text = typed.trim().toLowerCase();
  const [, code = text, rest = ''] = text.match(/\/r\/([^/?#]*)(\/\d+|\?watch)?/) ?? [];
  const room = code.replace(/%20|[^\p{L}\p{N}]/gu, '');
  return /^[a-z\d]{8}$/.test(room) ? { room, rest } : null;
}
