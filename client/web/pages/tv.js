// A wall of live games: the most watched public ones or, with `?rooms=a,b,c`, those.
import { counted } from '../game/wording.js';
import { Connection } from '../online/connection.js';
import { readRoomCode } from '../online/room-code.js';
import { keepAwake } from '../ui/awake.js';
import { h, mount, setText } from '../ui/dom.js';
import { PAGE_LIFE } from '../ui/lifetime.js';
import { showNavigation } from '../ui/site.js';
import { Feed, MOST_ROOMS } from '../watching/feed.js';
import { keepLineup } from '../watching/lineup.js';
import { createWall } from '../watching/wall.js';

const typed = (new URLSearchParams(location.search).get('rooms') ?? '').split(',').filter((each) => each.trim());
const notCodes = typed.filter((each) => !readRoomCode(each));
const chosen = [...new Set(typed.flatMap((each) => readRoomCode(each)?.room ?? []))];

const status = h('p', { class: 'wall-status', role: 'status' }, 'Connecting…');
const wall = createWall(PAGE_LIFE);
const connection = new Connection(PAGE_LIFE);
const feed = new Feed(PAGE_LIFE, connection, draw);
const showLobby = keepLineup(feed, MOST_ROOMS);

connection.listen(PAGE_LIFE, { opened, received: (message) => message.type === 'lobby' && showLobby(message.rooms) });
showNavigation();
keepAwake(true);
mount(status, wall.element);
feed.follow(chosen.slice(0, MOST_ROOMS));

async function opened() {
  if (typed.length) return chosen.length || draw();
  const { refusal } = await connection.request({ type: 'lobby' });
  if (refusal) connection.replace(refusal);
}

/** @param {string} [refusal] */
function draw(refusal) {
  wall.show(feed);
  setText(status, refusal ?? (connection.isOpen ? summary(feed.places.length) : 'Connecting…'));
}

/** @param {number} count */
function summary(count) {
  if (!typed.length) return count ? 'The most watched public games' : 'No public game is being played. The next one will appear here.';
  const unknown = [...notCodes, ...feed.missing];
  const shown = chosen.length > MOST_ROOMS ? `A wall has ${MOST_ROOMS} places, so the last ${chosen.length - MOST_ROOMS} of these rooms are left out.` : `${counted(count, 'room')}.`;
  return unknown.length ? `${shown} Unknown or closed: ${unknown.join(', ')}.` : shown;
}
