// An invite link, or with `?watch` a watch link.
import { readAddress } from '../online/room-code.js';
import { openRoom } from '../online/room.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { load, recall, save } from '../ui/storage.js';

const link = readAddress();
const session = openRoom(PAGE_LIFE, link?.room ?? '');
if (link?.watch) session.watch();
else session.resume();
if (recall('closing')) session.close(recall('closing'));

// The page for unknown links says here why it has led to this one.
const note = load('arrivalNote', '', 'sessionStorage');
if (note) {
  notify(note);
  save('arrivalNote', '', 'sessionStorage');
}

// The start page turns into a room without loading it, so after a reload Back may arrive here.
addEventListener('popstate', () => location.reload());
