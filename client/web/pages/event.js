// An event or, with `?series`, its season's table. With `?projector`, either is laid out for the big screen.
import { takeTokenFromAddress } from '../event/organiser.js';
import { openEvent } from '../event/page.js';
import { readAddress } from '../online/room-code.js';
import { openSeason } from '../season/page.js';
import { h, mount } from '../ui/dom.js';
import { showNavigation } from '../ui/site.js';

const token = takeTokenFromAddress();
const asksFor = (/** @type {string} */ word) => new RegExp(`[?&]${word}(?![a-z])`, 'i').test(location.search);
const [isSeason, stays] = ['series', 'stay'].map(asksFor);
const link = readAddress();
const code = link?.room ?? '';
const isProjector = Boolean(link?.projector);

showNavigation();
mount(h('p', { class: 'message', role: 'status' }, 'Connecting…'));
if (isSeason) openSeason(code, isProjector);
else openEvent(code, { isProjector, stays, token });
