import { Connection } from '../online/connection.js';
import { isKeyInUse, newToken, noteKeyInUse, savedName } from '../online/memory.js';
import { sayHello } from '../player/key.js';
import { notify } from '../ui/notices.js';
import { recall, remember } from '../ui/storage.js';
import { forgetEvent, knownOf, noteEvent } from './memory.js';
/** @import { ErrorReply, EventView, ServerMessage } from '../wire.js' */

/** The server shows a pause within five seconds, even in a large event. */
const PAUSE_SHOWN_MS = 6000;
const REMOVED = 'The organiser has removed you from this event.';

/**
 * @typedef {object} AttendanceEvents
 * @property {() => void} changed
 * @property {() => void} opened
 * @property {(refused?: string) => void} lost
 * @property {(message: ServerMessage) => void} received All that is not about the event itself: a game, or the live boards.
 */

/** One tab's place at an event, as an entrant or a follower, kept across sockets. It draws nothing. */
export class Attendance {
  /** @type {EventView | null} */
  view = null;
  /** Why `view` may be out of date. @type {string | null} */
  trouble = null;
  /** Why the reader is not entered, though they were or have asked to be. @type {string | null} */
  problem = null;
  /** Whether the event refuses the reader's key, since the organiser has removed them. */
  isBarred = false;
  isDeleted = false;

  #events;
  #onlyFollows;
  #token = '';
  /** The entry that has been asked for and not yet answered. @type {{ name: string, new_token: string } | null} */
  #wish = null;
  /** What the reader has just chosen, until the view agrees. @type {boolean | null} */
  #pauseWish = null;
  #pauseTimer = 0;
  #attempts = 0;
  #viewAt = 0;
  #lostAt = Infinity;

  /**
   * @param {string} code
   * @param {AttendanceEvents} events
   * @param {{ onlyFollows: boolean }} options A projector is never taken to a game, whoever's browser it is.
   */
  constructor(code, events, { onlyFollows }) {
    this.code = code;
    this.#events = events;
    this.#onlyFollows = onlyFollows;
    if (!onlyFollows) this.#token = knownOf(code).entrant ?? recall('entrant');
    this.connection = new Connection(this);
  }

  get isEntering() {
    return Boolean(this.#wish);
  }

  get isPaused() {
    return this.#pauseWish ?? Boolean(this.view?.you?.paused);
  }

  /** By how much the view's countdowns have run on since it arrived. */
  get elapsedMs() {
    return Math.min(performance.now(), this.#lostAt) - this.#viewAt;
  }

  /** If the answer is lost to a reload, the player's key still finds the entry. */
  enter() {
    if (this.#wish) return;
    noteKeyInUse();
    this.#wish = { name: savedName(), new_token: newToken() };
    this.problem = null;
    if (this.connection.isOpen) this.#attend();
    this.#events.changed();
  }

  /** @param {boolean} paused */
  async pause(paused) {
    this.#expectPause(paused);
    const { done, refusal } = await this.connection.request({ type: 'pause', paused });
    if (done) return;
    notify(refusal ? refusal.message : 'That was not sent. Try again once you are connected.');
    this.#expectPause(null);
  }

  opened() {
    this.#attend();
    this.#events.opened();
  }

  /** @param {ServerMessage} message */
  received(message) {
    switch (message.type) {
      case 'event':
        return this.#update(message);
      case 'entered':
        return this.#keepToken(message.token);
      case 'event_left':
        if (message.reason === 'removed') return this.#removed();
        forgetEvent(this.code);
        return this.#deleted();
      default:
        this.#events.received(message);
    }
  }

  /** @param {string} [refused] */
  lost(refused) {
    this.#lostAt = Math.min(this.#lostAt, performance.now());
    this.trouble = refused ?? 'You are offline. Reconnecting…';
    this.#events.lost(refused);
  }

  async #attend() {
    if (this.isDeleted) return;
    const attempt = ++this.#attempts;
    const entry = this.#entry();
    if (entry) {
      sayHello(this.connection);
      const { refusal } = await this.connection.request({ type: 'enter', event: this.code, ...entry });
      // A `follow` sent now would undo a later `enter`.
      if (!refusal || attempt !== this.#attempts) return;
      if (refusal.code === 'bad_token' && this.#token) return this.#removed();
      const isPassing = refusal.code === 'unavailable' || (refusal.code === 'rate_limited' && !this.#wish);
      if (isPassing || refusal.code === 'no_event') return this.#refused(refusal);
      this.isBarred = refusal.code === 'bad_token';
      if (refusal.code !== 'not_entered') this.problem = this.isBarred ? REMOVED : refusal.message;
      this.#wish = null;
      this.#events.changed();
    }
    const { refusal } = await this.connection.request({ type: 'follow', event: this.code });
    if (refusal) this.#refused(refusal);
  }

  /** How to ask for the reader's place. Without a token, they may still have entered on another device. */
  #entry() {
    if (this.#token) return { token: this.#token };
    return this.#wish ?? (!this.#onlyFollows && isKeyInUse() && { only_resume: true });
  }

  /** @param {EventView} view */
  #update(view) {
    if (view.you && view.name !== this.view?.name) noteEvent(this.code, { name: view.name });
    this.view = view;
    this.#viewAt = performance.now();
    this.#lostAt = Infinity;
    this.trouble = null;
    if (view.you) this.#wish = null;
    if (this.#pauseWish === Boolean(view.you?.paused)) this.#pauseWish = null;
    this.#events.changed();
  }

  /** @param {boolean | null} paused */
  #expectPause(paused) {
    this.#pauseWish = paused;
    clearTimeout(this.#pauseTimer);
    if (paused !== null) this.#pauseTimer = setTimeout(() => this.#expectPause(null), PAUSE_SHOWN_MS);
    this.#events.changed();
  }

  /** @param {string} token Empty for none. */
  #keepToken(token) {
    this.#token = token;
    remember('entrant', token);
    noteEvent(this.code, { entrant: token || undefined, ...(this.view && { name: this.view.name }) });
  }

  #removed() {
    this.#keepToken('');
    this.#wish = null;
    // An erasure looks the same. Entering again shows whether it was the organiser.
    this.problem = 'You are no longer in this event.';
    if (this.view) this.view = { ...this.view, you: undefined };
    this.#events.changed();
    this.#attend();
  }

  /** An event that is only not found keeps its tokens, since the server may have been started on the wrong store. */
  #deleted() {
    this.isDeleted = true;
    this.#events.changed();
  }

  /** @param {ErrorReply} refusal */
  #refused(refusal) {
    if (refusal.code === 'no_event') this.#deleted();
    else this.connection.replace(refusal);
  }
}
