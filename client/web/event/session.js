import { Connection } from '../online/connection.js';
import { isKeyInUse, newToken, noteKeyInUse, savedName } from '../online/memory.js';
import { Reading } from '../online/reading.js';
import { sayHello } from '../player/key.js';
import { Timer } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { recall, remember } from '../ui/storage.js';
import { forgetEvent, knownOf, noteEvent } from './memory.js';
/** @import { ErrorReply, EventView, Request, ServerMessage } from '../wire.js' */

/** The server shows a pause within five seconds, even in a large event. */
const PAUSE_SHOWN_MS = 6000;
/** A merge joins two entrants before it links their keys, so the way to the one who stays may open a little later. */
const WAITS_FOR_A_MERGE_MS = [250, 500, 1000, 2000, 4000, 8000, 16_000];
const REMOVED = 'The organiser has removed you from this event.';
/** A removal and an erasure look the same. Entering again shows whether it was the organiser. */
const NOT_IN = 'You are no longer in this event.';

/** One tab's place at an event, as an entrant or a follower, kept across sockets. It draws nothing. */
export class EventSession {
  /** @type {Reading<EventView> | null} */
  reading = null;
  /** Why `view` may be out of date. @type {string | null} */
  trouble = null;
  /** Why the reader is not entered, though they were or have asked to be. @type {string | null} */
  problem = null;
  /** Whether the event refuses the reader's key, since the organiser has removed them. */
  isBarred = false;
  /** Whether a choice to pause or resume waits for the next socket. */
  isPauseUnsent = false;

  #events;
  #onlyFollows;
  #token = '';
  /** The entry that has been asked for and not yet answered. @type {{ name?: string, new_token: string } | null} */
  #wish = null;
  /** What the reader has just chosen, until the view agrees. @type {boolean | null} */
  #pauseWish = null;
  #pauseTimer;
  #attempts = 0;
  /** @type {number[]} */
  #waitsForMerge = [];
  #mergeTimer;

  /**
   * @param {AbortSignal} signal The event's views share it.
   * @param {string} code
   * @param {{ changed: () => void, gone: (how: string) => void }} events
   * @param {{ onlyFollows: boolean }} options A projector is never taken to a game, whoever's browser it is.
   */
  constructor(signal, code, events, { onlyFollows }) {
    this.signal = signal;
    this.code = code;
    this.#events = events;
    this.#onlyFollows = onlyFollows;
    if (!onlyFollows) this.#token = knownOf(code).entrant ?? recall('entrant');
    this.#pauseTimer = new Timer(signal);
    this.#mergeTimer = new Timer(signal);
    this.connection = new Connection(signal);
    this.connection.listen(signal, { opened: () => this.#attend(), received: (message) => this.#received(message), lost: (refused) => this.#lost(refused) });
  }

  get view() {
    return this.reading?.state ?? null;
  }

  get isEntering() {
    return Boolean(this.#wish);
  }

  get isPaused() {
    return this.#pauseWish ?? Boolean(this.view?.you?.paused);
  }

  /** If the answer is lost to a reload, the player's key still finds the entry. */
  enter() {
    if (this.#wish) return;
    noteKeyInUse();
    // With no name, a returning member has the one from last time.
    this.#wish = { name: savedName() || undefined, new_token: newToken() };
    this.problem = null;
    if (this.connection.isOpen) this.#attend();
    this.#events.changed();
  }

  /**
   * Only a name that has just been typed is sent, or a new socket would undo the organiser's correction.
   * @param {string} name
   */
  rename(name) {
    return this.#request({ type: 'enter', event: this.code, token: this.#token, name });
  }

  withdraw() {
    return this.#request({ type: 'withdraw' });
  }

  /** @param {boolean} paused */
  async pause(paused) {
    this.#expectPause(paused);
    const { lost, refusal } = await this.connection.request({ type: 'pause', paused });
    this.isPauseUnsent = Boolean(lost);
    if (refusal) notify(refusal.message);
    if (refusal) this.#expectPause(null);
    else if (lost) this.#events.changed();
    else this.#pauseTimer.set(PAUSE_SHOWN_MS, () => this.#expectPause(null));
  }

  /**
   * @param {Request} message
   * @returns {Promise<string | undefined>} The reason, if it has failed.
   */
  async #request(message) {
    const { lost, refusal } = await this.connection.request(message);
    return lost ? 'There is no connection to the server. Try again in a moment.' : refusal?.message;
  }

  /** @param {ServerMessage} message */
  #received(message) {
    switch (message.type) {
      case 'event':
        return this.#update(message);
      case 'entered':
        return this.#keepToken(message.token);
      case 'event_left':
        this.#waitsForMerge = message.reason === 'merged' ? [...WAITS_FOR_A_MERGE_MS] : [];
        if (message.reason === 'merged') return this.#loseEntry(null);
        if (message.reason === 'withdrawn') return this.#loseEntry('Your entry has been withdrawn. You can enter again.');
        if (message.reason !== 'deleted') return this.#loseEntry(NOT_IN);
        forgetEvent(this.code);
        this.#events.gone('has been deleted');
    }
  }

  #lost(trouble = 'No connection. Reconnecting…') {
    this.reading?.lose();
    this.trouble = trouble;
    this.#events.changed();
  }

  async #attend() {
    const attempt = ++this.#attempts;
    const entry = this.#entry();
    this.#mergeTimer.clear();
    if (entry) {
      sayHello(this.connection);
      const { refusal } = await this.connection.request({ type: 'enter', event: this.code, ...entry });
      // A `follow` sent now would undo a later `enter`.
      if (!refusal || attempt !== this.#attempts) return;
      if (refusal.code === 'bad_token' && this.#token) return this.#loseEntry(NOT_IN);
      // The entry was withdrawn or merged while this page was away.
      if (refusal.code === 'not_entered' && this.#token) return this.#loseEntry(null);
      const isPassing = refusal.code === 'unavailable' || (refusal.code === 'rate_limited' && !this.#wish);
      if (isPassing || refusal.code === 'no_event') return this.#refused(refusal);
      this.isBarred = refusal.code === 'bad_token';
      if (refusal.code !== 'not_entered') this.problem = this.isBarred ? REMOVED : refusal.message;
      const wait = this.#waitsForMerge.shift();
      if (wait) this.#mergeTimer.set(wait, () => this.#attend());
      this.#wish = null;
      this.#events.changed();
    }
    const { refusal } = await this.connection.request({ type: 'follow', event: this.code });
    if (refusal) this.#refused(refusal);
  }

  /** How to ask for the reader's place. Without a token, they may still have entered on another device. */
  #entry() {
    if (this.#token) return { token: this.#token, only_resume: true };
    return this.#wish ?? (!this.#onlyFollows && isKeyInUse() && { only_resume: true });
  }

  /** @param {EventView} view */
  #update(view) {
    if (view.you && view.name !== this.view?.name) noteEvent(this.code, { name: view.name });
    this.reading = new Reading(view);
    this.trouble = null;
    if (view.you) [this.#wish, this.problem] = [null, null];
    if (this.#pauseWish === Boolean(view.you?.paused)) this.#pauseWish = null;
    if (this.isPauseUnsent) {
      this.isPauseUnsent = false;
      if (this.#pauseWish !== null && view.you) this.pause(this.#pauseWish);
    }
    this.#events.changed();
  }

  /** @param {boolean | null} paused */
  #expectPause(paused) {
    this.#pauseWish = paused;
    this.#pauseTimer.clear();
    this.#events.changed();
  }

  /** @param {string} token Empty for none. */
  #keepToken(token) {
    this.#token = token;
    remember('entrant', token);
    noteEvent(this.code, { entrant: token || undefined, ...(this.view && { name: this.view.name }) });
  }

  /** @param {string | null} why */
  #loseEntry(why) {
    this.#keepToken('');
    this.#wish = null;
    this.problem = why;
    if (this.view) this.view.you = undefined;
    this.#events.changed();
    this.#attend();
  }

  /** @param {ErrorReply} refusal */
  #refused(refusal) {
    // An event that is only not found keeps its tokens, since the server may have been started on the wrong store.
    if (refusal.code === 'no_event') this.#events.gone('has been deleted, or has expired');
    else this.connection.replace(refusal);
  }
}
