import { getJson, sentence } from '../ui/api.js';
import { Connection } from './connection.js';
import { dropToken, forgetRoom, keepToken, noteProgress, savedName, tokenFor } from './memory.js';
/** @import { ChatLine, ErrorReply, Request, Seat, ServerMessage, State } from '../wire.js' */

const ENTRY_ID = 0;
const LOOK_AGAIN_MS = 3000;
/** Long enough to replace a dead socket and send the move again. */
const PENDING_MS = 12_000;

/**
 * A visitor has opened an invite and is not in the room yet. A taker has asked for the free seat.
 * @typedef {{ as: 'visitor' | 'spectator' } | { as: 'taker' | 'player', token: string }} Role
 */

/**
 * @typedef {object} SessionEvents
 * @property {() => void} changed
 * @property {(line: ChatLine) => void} chat
 * @property {(text: string) => void} refused
 */

/** One tab's place in one room, kept across sockets. It draws nothing. */
export class Session {
  /** @type {State | null} */
  state = null;
  /** When `state` arrived, by a clock that the device's date does not touch. */
  stateAt = 0;
  /** @type {Seat | null} */
  seat = null;
  /** @type {Role} */
  role = { as: 'visitor' };
  /** Why `state` may be out of date. @type {string | null} */
  trouble = null;
  /** A move that the server has not answered. @type {{ column: number, game: number, ply: number, id: number } | null} */
  pending = null;

  #events;
  /** @type {Connection | null} */
  #connection = null;
  #entering = false;
  #lastId = ENTRY_ID;
  #lookTimer = 0;

  /**
   * @param {string} room
   * @param {SessionEvents} events
   */
  constructor(room, events) {
    this.room = room;
    this.#events = events;
  }

  /** Takes this browser's seat again or, if it has none, looks at the room from outside. */
  resume() {
    const token = tokenFor(this.room);
    if (token) return this.#become({ as: 'player', token });
    this.role = { as: 'visitor' };
    this.seat = null;
    this.#look();
  }

  watch() {
    this.#become({ as: 'spectator' });
  }

  /** The token is made here and kept first, so that neither a lost answer nor a reload loses the seat. */
  takeSeat() {
    if (this.role.as === 'taker') return;
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const token = [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('');
    keepToken(this.room, token);
    this.#become({ as: 'taker', token });
  }

  /**
   * Carries on with a connection that has just entered the room.
   * @param {Connection} connection
   * @param {ServerMessage} joined
   */
  adopt(connection, joined) {
    this.#connection = connection;
    connection.listener = this;
    this.received(joined);
  }

  /** @param {number} column */
  move(column) {
    if (!this.state) return;
    const move = { column, game: this.state.game, ply: this.state.moves.length, id: ++this.#lastId };
    if (!this.send({ type: 'move', ...move })) return;
    this.pending = move;
    setTimeout(() => this.#withdraw(move.id, 'The server has not confirmed your move.'), PENDING_MS);
    this.#events.changed();
  }

  /**
   * Sends a command that applies to the game on screen and to no later one.
   * @param {Request} command
   */
  send(command) {
    const guard = { game: this.state?.game };
    const sent = !this.trouble && this.#connection?.send({ ...guard, ...command });
    if (!sent) this.#events.refused('That was not sent. Try again once you are connected.');
    return Boolean(sent);
  }

  opened() {
    const { room, role } = this;
    const entry = { room, name: savedName(), id: ENTRY_ID };
    this.#entering = true;
    if (role.as === 'spectator') this.#connection?.send({ type: 'watch', ...entry });
    if (role.as === 'player') this.#connection?.send({ type: 'join', ...entry, token: role.token });
    if (role.as === 'taker') this.#connection?.send({ type: 'join', ...entry, new_token: role.token });
  }

  /** @param {ServerMessage} message */
  received(message) {
    if (message.type === 'state') this.#update(message);
    else if (message.type === 'chat') this.#events.chat(message);
    else if (message.type === 'error') this.#refused(message);
    else if (message.type === 'joined') {
      this.seat = message.seat ?? null;
      if (!message.token) return;
      this.role = { as: 'player', token: message.token };
      keepToken(this.room, message.token);
    }
  }

  lost() {
    this.trouble ??= 'You are offline. Reconnecting…';
    this.#events.changed();
  }

  /** @param {Role} role */
  #become(role) {
    this.role = role;
    if (this.#connection) this.opened();
    else this.#connection = new Connection(this);
  }

  #enterFullRoom() {
    if (tokenFor(this.room)) this.resume();
    else this.watch();
  }

  /** Over HTTP, a visitor sees who waits without counting as a spectator. */
  async #look() {
    /** @type {import('../ui/api.js').Answer<State>} */
    const answer = await getJson(`/api/rooms/${this.room}`);
    if (this.role.as !== 'visitor') return;
    if (answer.ok && answer.body.status !== 'waiting') return this.#enterFullRoom();
    if (!answer.ok && answer.missing) return this.#expired();
    clearTimeout(this.#lookTimer);
    this.#lookTimer = setTimeout(() => this.#look(), LOOK_AGAIN_MS);
    if (answer.ok) return this.#update(answer.body);
    this.trouble = sentence(answer.message);
    this.#events.changed();
  }

  /** @param {State} state */
  #update(state) {
    this.state = state;
    this.stateAt = performance.now();
    this.trouble = null;
    if (state.result || this.pending?.game !== state.game || this.pending.ply !== state.moves.length) {
      this.pending = null;
    }
    // The old socket may have lost the move. Its guards make it safe to send twice.
    if (this.#entering && this.pending) this.send({ type: 'move', ...this.pending });
    this.#entering = false;
    if (this.seat) noteProgress(state, this.seat);
    this.#events.changed();
  }

  /** @param {ErrorReply} refusal */
  #refused({ code, message, id }) {
    if (id === ENTRY_ID || (id === undefined && this.#entering)) this.#entryRefused(code, message);
    // After `stale`, the state that made it so is on its way and settles what is shown.
    else if (code === 'stale' || code === 'no_offer') return;
    else if (id === undefined) this.#events.refused(sentence(message));
    else this.#withdraw(id ?? 0, sentence(message));
  }

  /**
   * @param {string} code
   * @param {string} message
   */
  #entryRefused(code, message) {
    if (code === 'no_room') return this.#expired();
    if ((code === 'bad_token' || code === 'room_full') && 'token' in this.role) {
      dropToken(this.room, this.role.token);
      if (code === 'bad_token') return this.resume();
      this.#events.refused('Someone else has taken the seat.');
      return this.#enterFullRoom();
    }
    this.trouble = `${sentence(message)} Trying again…`;
    this.#connection?.replace();
  }

  /**
   * @param {number} id
   * @param {string} reason
   */
  #withdraw(id, reason) {
    if (this.pending?.id !== id) return;
    this.pending = null;
    this.#events.refused(reason);
    this.#events.changed();
  }

  /** The server has a page that says so. */
  #expired() {
    forgetRoom(this.room);
    location.reload();
  }
}
