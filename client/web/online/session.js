import { sayHello } from '../player/key.js';
import { ask } from '../ui/api.js';
import { Timer } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { remember } from '../ui/storage.js';
import { Connection } from './connection.js';
import { dropToken, forgetRoom, isKeyInUse, keepToken, newToken, noteSeenWaiting, savedName, spectatorName, tokenFor } from './memory.js';
import { Reading } from './reading.js';
/** @import { ChatLine, ErrorReply, Request, Seat, ServerMessage, State } from '../wire.js' */
/** @import { Receipt } from './receipts.js' */

const LOOK_AGAIN_MS = 3000;

/**
 * A visitor has opened an invite and is not in the room yet. A latecomer has found it full, and will
 * watch unless a seat is theirs from another device. A taker has asked for the free seat.
 * @typedef {{ as: 'visitor' | 'latecomer' | 'spectator' } | { as: 'taker' | 'player', token: string, second?: boolean }} Role
 */

/**
 * @typedef {object} SessionEvents
 * @property {() => void} redraw
 * @property {(isEntry: boolean) => void} seated A state has come for a player, perhaps the first on a new socket. `redraw` follows.
 * @property {(line: ChatLine) => void} chat
 * @property {(lines: ChatLine[]) => void} chatLog The players' last lines, on each entry.
 */

/** One tab's place in one room, kept across sockets. It draws nothing. */
export class Session {
  /** @type {Reading | null} */
  reading = null;
  /** @type {Seat | null} */
  seat = null;
  /** @type {Role} */
  role = { as: 'visitor' };
  /** Why `state` may be out of date. @type {string | null} */
  trouble = null;
  /** An event's page sets this to its own socket, gets that into the room, and calls `received` and `lost`. @type {Connection | null} */
  connection = null;
  /** Where the page goes once the room has closed, if its host has asked for that. @type {string | null} */
  afterClosing = null;

  #events;
  #entering = false;
  /** What waits for the socket to be in the room. @type {((value?: unknown) => void)[]} */
  #waiting = [];
  #hasHeardChat = false;
  #lookTimer;

  /**
   * @param {AbortSignal} signal The room's views share it.
   * @param {string} room
   * @param {SessionEvents} events
   */
  constructor(signal, room, events) {
    this.signal = signal;
    this.room = room;
    /** The room's views call it too, when something of their own has changed. */
    this.redraw = events.redraw;
    this.#events = events;
    this.#lookTimer = new Timer(signal);
  }

  get state() {
    return this.reading?.state ?? null;
  }

  /** Whether the socket is in the room. */
  get isLive() {
    return Boolean(this.connection?.isOpen) && !this.#entering && !this.trouble && !this.signal.aborted;
  }

  get roundTripMs() {
    return this.connection?.roundTripMs ?? 0;
  }

  /** Takes the player's seat again or, if they have none, looks at the room from outside. */
  resume(token = tokenFor(this.room)) {
    if (token) return this.#become({ as: 'player', token });
    this.role = { as: 'visitor' };
    this.seat = null;
    if (isKeyInUse()) this.#become(this.role);
    this.#look();
  }

  watch() {
    this.#become({ as: 'spectator' });
  }

  /** The token is made here and kept first, so that neither a lost answer nor a reload loses the seat. */
  takeSeat() {
    if (this.role.as === 'taker') return;
    const token = newToken();
    keepToken(this.room, token);
    if (this.role.as !== 'player') return this.#become({ as: 'taker', token });
    // A socket that has said hello would be led back to the player's first seat.
    this.role = { as: 'taker', token, second: true };
    this.connection?.renew();
  }

  /**
   * Makes a connection this session's own.
   * @param {Connection} connection
   * @param {ServerMessage[]} messages If it has just entered the room, what it has received from `joined` on.
   */
  adopt(connection, messages) {
    this.connection = connection;
    connection.listen(this.signal, { opened: () => this.#enter(), received: (message) => this.received(message), lost: (refused) => this.lost(refused) });
    for (const message of messages) this.received(message);
  }

  /**
   * Closes the room, as its host may while it waits. After a reload, the room's page asks again.
   * @param {string} next The address to go to then.
   */
  async close(next) {
    this.afterClosing = next;
    remember('closing', next);
    this.redraw();
    const { refusal } = await this.insist({ type: 'cancel' });
    if (!refusal) return;
    this.afterClosing = null;
    remember('closing', '');
    notify(refusal.code === 'too_late' ? 'An opponent has just arrived.' : refusal.message);
    this.redraw();
  }

  /**
   * Sends what is safe to repeat, on one socket after another until it is answered.
   * @param {Request} message
   * @param {AbortSignal} [signal] Ends the repeats.
   * @returns {Promise<Receipt>}
   */
  async insist(message, signal) {
    if (!this.isLive) await new Promise((resolve) => this.#waiting.push(resolve));
    if (signal?.aborted) return { lost: true };
    const receipt = await this.request(message);
    return receipt.lost ? this.insist(message, signal) : receipt;
  }

  /**
   * @param {Request} message
   * @returns {Promise<Receipt>}
   */
  async request(message) {
    return this.connection?.request(message) ?? { lost: true };
  }

  async #enter() {
    const { room, role } = this;
    if (this.connection && !(role.as === 'taker' && role.second)) sayHello(this.connection);
    if (role.as === 'visitor' || role.as === 'latecomer') return this.#askForOwnSeat();
    const entry = { room, name: role.as === 'spectator' ? spectatorName() : savedName() };
    const proof = role.as === 'player' ? { token: role.token } : role.as === 'taker' && { new_token: role.token };
    this.#entering = true;
    this.#hasHeardChat = false;
    const { done, refusal } = await this.request(proof ? { type: 'join', ...entry, ...proof } : { type: 'watch', ...entry });
    if (refusal) this.#entryRefused(refusal);
    // The server sends no log if it keeps no lines, so any that the page still shows have been erased.
    else if (done && !this.#hasHeardChat) this.#events.chatLog([]);
  }

  /** @param {ServerMessage} message */
  received(message) {
    switch (message.type) {
      case 'state':
        return this.#update(message);
      case 'chat':
        this.#hasHeardChat ||= Boolean(message.seat);
        return this.#events.chat(message);
      case 'chat_log':
        this.#hasHeardChat = true;
        return this.#events.chatLog(message.lines);
      case 'left':
        return this.#left();
      case 'joined':
        this.#entering = true;
        this.seat = message.seat ?? null;
        if (message.token) this.#seated(message.token);
    }
  }

  /** @param {string} [refused] */
  lost(refused) {
    // What a visitor sees comes over HTTP.
    if (this.role.as === 'visitor') return void (refused && notify(refused));
    this.reading?.lose();
    const clock = this.state?.clock?.running || this.state?.move_by ? ' The clock may be running.' : '';
    this.trouble = refused ?? `No connection.${clock} Reconnecting…`;
    this.redraw();
  }

  /** @param {Role} role */
  #become(role) {
    this.role = role;
    if (this.connection) this.#enter();
    else this.adopt(new Connection(this.signal), []);
  }

  #enterFullRoom() {
    if (tokenFor(this.room)) this.resume();
    else this.#become({ as: isKeyInUse() ? 'latecomer' : 'spectator' });
  }

  /** The player may have a seat here that was taken on another device. */
  async #askForOwnSeat() {
    const { room, role } = this;
    const { refusal } = await this.request({ type: 'join', room, only_resume: true });
    if (!refusal || this.role !== role) return;
    if (refusal.code === 'unavailable' || refusal.retry_after_ms) this.connection?.replace(refusal);
    else if (role.as === 'latecomer') this.watch();
  }

  /** @param {string} token */
  #seated(token) {
    const before = this.role;
    // Start has led to a seat that the player had already.
    if (before.as === 'taker' && before.token !== token) dropToken(this.room, before.token);
    this.role = { as: 'player', token };
    keepToken(this.room, token);
    // Entering again, now with a hello, makes the second seat the player's too.
    if (before.as === 'taker' && before.second) this.#enter();
  }

  /** Over HTTP, a visitor sees who waits without counting as a spectator. */
  async #look() {
    /** @type {import('../ui/api.js').Answer<State>} */
    const answer = await ask(`/api/rooms/${this.room}`);
    if (this.role.as !== 'visitor' || this.signal.aborted) return;
    if (answer.ok && answer.body.status !== 'waiting') return this.#enterFullRoom();
    if (!answer.ok && answer.missing) return this.#expired();
    this.#lookTimer.set(LOOK_AGAIN_MS, () => this.#look());
    if (answer.ok) return this.#update(answer.body);
    this.trouble = answer.message;
    this.redraw();
  }

  /** @param {State} state */
  #update(state) {
    const entered = this.#entering;
    this.reading = new Reading(state);
    this.#entering = false;
    this.trouble = null;
    if (this.seat) this.#events.seated(entered);
    for (const resume of this.#waiting.splice(0)) resume();
    this.redraw();
  }

  /** @param {ErrorReply} refusal */
  #entryRefused(refusal) {
    const { code } = refusal;
    if (code === 'no_room') return this.#expired();
    if ((code === 'bad_token' || code === 'room_full' || code === 'not_allowed') && 'token' in this.role) {
      dropToken(this.room, this.role.token);
      if (code === 'not_allowed') notify(refusal.message);
      if (code !== 'room_full') return this.resume();
      notify('Someone else has taken the seat.');
      return this.#enterFullRoom();
    }
    this.connection?.replace(refusal);
  }

  /** An erased seat is sent its result first, and the room is then still there to watch. */
  #left() {
    if (this.role.as !== 'player' || !this.state?.result) return this.#expired();
    dropToken(this.room, this.role.token);
    notify('This seat is no longer yours.');
    this.resume();
  }

  /** The server has a page that says so, and shows what is left. */
  #expired() {
    forgetRoom(this.room);
    if (this.state?.status === 'waiting' && !this.seat) noteSeenWaiting(this.state);
    if (this.afterClosing) location.replace(this.afterClosing);
    else location.reload();
  }
}
