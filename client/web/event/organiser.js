// The organiser's token or key, and the routes that they open. Neither is in a URL that reaches the server.
import { playerKey, secureKey } from '../player/key.js';
import { ask } from '../ui/api.js';
import { askUntilAnswered } from '../ui/background.js';
import { notify } from '../ui/notices.js';
import { recall, remember } from '../ui/storage.js';
import { knownOf, noteEvent } from './memory.js';
import { fetchOrganised, giveHeldEvents } from './organised.js';

const TOKEN = /^[\w-]{22,128}/;
const WRONG_LINK = 'This private link is incomplete, or belongs to another event. Copy all of it, or scan its QR code.';

/** Takes a token out of the address bar, which may be on a projector. Null if there is none. */
export function takeTokenFromAddress() {
  const written = new URLSearchParams(location.hash.slice(1)).get('organiser');
  if (written !== null) history.replaceState(history.state, '', location.pathname + location.search);
  return written;
}

/** What this browser may do as the organiser of one event. */
export class Organiser {
  #isPlayers = false;

  /** @param {string} code */
  constructor(code) {
    this.code = code;
    this.token = knownOf(code).organiser ?? recall('organiser');
  }

  get isHeld() {
    return Boolean(this.token) || this.#isPlayers;
  }

  /**
   * Finds out whether the event is the player's, or makes it so if this browser has its token.
   * @returns {Promise<import('../ui/api.js').Answer<unknown>>}
   */
  async recognise() {
    await secureKey();
    if (this.token) {
      const checked = await ask(`/api/events/${this.code}/organiser`, { key: this.token });
      if (checked.ok || checked.code !== 'bad_token') return checked.ok ? giveHeldEvents() : checked;
      // It has ended with a private link that was replaced.
      this.#keep('');
    }
    const answer = await fetchOrganised();
    this.#isPlayers = answer.ok && answer.body.some(({ event }) => event === this.code);
    return answer;
  }

  /**
   * A wrong link must not replace a token that works.
   * @param {AbortSignal} signal
   * @param {string} written
   */
  async accept(signal, written) {
    const token = written.match(TOKEN)?.[0];
    if (!token) return notify(WRONG_LINK);
    if (token !== this.token) {
      const answer = await askUntilAnswered(signal, `/api/events/${this.code}/organiser`, { key: token });
      if (!answer.ok) return notify(answer.code === 'bad_token' ? WRONG_LINK : answer.message);
    }
    this.#keep(token);
  }

  /** @param {string} token */
  #keep(token) {
    this.token = token;
    remember('organiser', token);
    noteEvent(this.code, { organiser: token });
  }

  /**
   * @template T
   * @param {'GET' | 'POST' | 'PUT' | 'DELETE'} method
   * @param {string} path Below the event's own.
   * @param {unknown} [json]
   * @returns {Promise<import('../ui/api.js').Answer<T>>}
   */
  ask(method, path, json) {
    return ask(`/api/events/${this.code}${path}`, { method, json, key: this.token || playerKey() });
  }

  /**
   * For what has no answer but success. It gives the reason if it fails.
   * @param {Parameters<Organiser['ask']>} request
   */
  async order(...request) {
    const answer = await this.ask(...request);
    return answer.ok ? null : answer.message;
  }
}
