// An invite link, or with `?watch` a watch link.
import { readRoomCode } from '../online/room-code.js';
import { openRoom } from '../online/room.js';

const session = openRoom(readRoomCode(decodeURIComponent(location.pathname))?.room ?? '');
if (new URLSearchParams(location.search).has('watch')) session.watch();
else session.resume();

// The start page turns into a room without loading it, so after a reload Back may arrive here.
addEventListener('popstate', () => location.reload());
