import { sleep } from '../ui/lifetime.js';
import { notify } from '../ui/notices.js';
import { load, save } from '../ui/storage.js';
import { moveOf, progress } from './progress.js';
import { NOT_SENT } from './receipts.js';
/** @import { OfferKind, State } from '../wire.js' */
/** @import { Command } from './progress.js' */
/** @import { Session } from './session.js' */

/** @typedef {{ command: Command, seen: State, sentAt: number }} Unconfirmed */

/** Long enough to replace a dead socket and send the command again. */
const PATIENCE_MS = 12_000;
const TOO_LATE = ['stale', 'no_offer', 'not_playing'];

/** @type {Record<Command['type'], string>} */
const NOUNS = {
  move: 'move',
  swap: 'swap',
  takeback: 'request to take a move back',
  resign: 'resignation',
  claim: 'claim',
  abort: 'request to call the game off',
  draw: 'offer',
  restart: 'offer',
  accept: 'answer',
  decline: 'answer',
};

/**
 * What a player does in a game. Each command is confirmed, or sent again after a reconnect or a
 * reload, or reported to the player. Its guards tie it to the game that was on screen.
 */
export class Commands {
  #session;
  #key;
  /** @type {Unconfirmed[]} */
  #unconfirmed;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#key = `unconfirmed.${session.room}`;
    this.#unconfirmed = load(this.#key, /** @type {Unconfirmed[]} */ ([]), 'sessionStorage').filter((entry) => entry?.seen);
  }

  /** The move or the swap that is on its way. */
  get pendingTurn() {
    return this.#unconfirmed.find((entry) => ['move', 'swap'].includes(entry.command.type) && this.#progress(entry) === 'open')?.command;
  }

  get pendingMove() {
    const command = this.pendingTurn;
    return command?.type === 'move' ? moveOf(command) : null;
  }

  /**
   * Makes an offer or, if the opponent's offer of that kind is on screen, accepts it.
   * @param {OfferKind} kind
   */
  offer(kind) {
    const { state, seat } = this.#session;
    if (state?.offer?.kind === kind && state.offer.by !== seat) this.send({ type: 'accept', kind, ply: state.moves.length });
    else this.send({ type: kind });
  }

  /**
   * @param {Command} command
   * @returns {boolean} Whether it is on its way.
   */
  send(command) {
    const { state, isLive } = this.#session;
    if (!state || !isLive) {
      notify(NOT_SENT);
      return false;
    }
    const entry = { command: { ...command, game: state.game, in_room: state.room }, seen: state, sentAt: Date.now() };
    this.#keep([...this.#unconfirmed, entry]);
    this.#transmit(entry);
    this.#session.redraw();
    return true;
  }

  /**
   * Forgets what the latest state shows to be done.
   * @param {boolean} isEntry On a new socket, it repeats what the old one may have lost.
   */
  review(isEntry) {
    if (this.#unconfirmed.length) this.#keep(this.#unconfirmed.filter((entry) => this.#progress(entry) !== 'done'));
    if (!isEntry) return;
    for (const entry of this.#unconfirmed) {
      if (this.#progress(entry) === 'overtaken') this.#close(entry, overtaken(entry.command));
      else if (Math.abs(Date.now() - entry.sentAt) >= PATIENCE_MS) this.#close(entry, unconfirmed(entry.command));
      else this.#transmit(entry);
    }
  }

  /** @param {Unconfirmed} entry */
  async #transmit(entry) {
    sleep(this.#session.signal, entry.sentAt + PATIENCE_MS - Date.now()).then(() => this.#close(entry, unconfirmed(entry.command)));
    const { lost, refusal } = await this.#session.request(entry.command);
    if (!lost) this.#close(entry, refusal && (TOO_LATE.includes(refusal.code) ? overtaken(entry.command) : refusal.message));
  }

  /**
   * @param {Unconfirmed} entry
   * @param {string} [problem]
   */
  #close(entry, problem) {
    if (!this.#unconfirmed.includes(entry)) return;
    this.#keep(this.#unconfirmed.filter((other) => other !== entry));
    // The drawing may give a notice of its own, which says less.
    this.#session.redraw();
    if (problem) notify(problem);
  }

  /** @param {Unconfirmed} entry */
  #progress({ command, seen }) {
    const { state, seat } = this.#session;
    return state && progress(command, seen, state, seat);
  }

  /** @param {Unconfirmed[]} entries */
  #keep(entries) {
    this.#unconfirmed = entries;
    save(this.#key, entries, 'sessionStorage');
  }
}

/** @param {Command} command */
function overtaken({ type }) {
  if (type === 'accept') return 'The offer or the game changed before your answer arrived, so nothing was agreed.';
  return `The game has moved on, so your ${NOUNS[type]} does not stand.`;
}

/** @param {Command} command */
function unconfirmed({ type }) {
  return `The server has not confirmed your ${NOUNS[type]}.`;
}
