/** Empties the outbox, keeps the leases renewed and fetches what has changed. */

import { Refusal, Trouble } from "./server.js";

/** @import { Letter, Outbox } from "./outbox.js" */
/** @import { Hand, Server } from "./server.js" */

/**
 * @typedef {object} Listener
 * @property {(hand: Hand) => void} hand
 * @property {(page: Document) => void} page
 * @property {(letter: Letter, cause: string) => void} refused
 * @property {() => void} changed
 */

const ROUND = 10_000;
const RETRY = 2000;
const IDLE = 5 * 60_000; // after this, the posts of someone who walked away are left to lapse

export class Courier {
  /** Why nothing gets through, or "". */
  trouble = "";
  #outbox;
  #server;
  #listener;
  #busy = false;
  #wantsPage = false;
  #wantsHand = true;
  #holding = false;
  #activeAt = Date.now();
  #timer = 0;

  /** @param {Outbox} outbox @param {Server} server @param {Listener} listener */
  constructor(outbox, server, listener) {
    this.#outbox = outbox;
    this.#server = server;
    this.#listener = listener;
    for (const type of ["online", "focus", "visibilitychange"]) {
      addEventListener(type, () => this.#round());
    }
    for (const type of ["keydown", "pointerdown", "pointermove"]) {
      addEventListener(type, () => {
        const back = this.#idle;
        this.#activeAt = Date.now();
        if (back) this.#round();
      });
    }
  }

  /** Requests go one at a time, so that answers arrive in order and no reply is out of date. */
  async send() {
    if (this.#busy) return;
    this.#busy = true;
    try {
      while (await this.#step()) this.#listener.changed();
      this.trouble = "";
    } catch (error) {
      if (!(error instanceof Trouble || error instanceof Refusal)) throw error;
      this.trouble = error instanceof Trouble ? error.message : "forbidden";
      this.#wantsPage = true;
    } finally {
      this.#busy = false;
      // Saves don't put off the round, or a busy screen would never hear of a new class.
      if (this.trouble || !this.#timer) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#round(), this.trouble ? RETRY : ROUND);
      }
      this.#listener.changed();
    }
  }

  get #idle() {
    return Date.now() - this.#activeAt > IDLE;
  }

  #round() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!document.hidden) {
      this.#wantsPage = true;
      this.#wantsHand ||= !(this.#holding && this.#idle);
    }
    this.send();
  }

  /** Make the next request that is due. False if there is none. */
  async #step() {
    const [letter] = this.#outbox.unsent;
    // Answers come first, unless they need the token that a fresh page brings.
    const shutOut = this.trouble === "signed-out" || this.trouble === "forbidden";
    if (this.#wantsPage && (shutOut || !(letter || this.#wantsHand))) {
      this.#listener.page(await this.#server.page());
      this.#wantsPage = false;
    } else if (letter) await this.#deliver(letter);
    else if (this.#wantsHand) this.#receive(await this.#server.take());
    else return false;
    return true;
  }

  /** @param {Letter} letter */
  async #deliver(letter) {
    try {
      const hand = await this.#server.deliver(letter);
      this.#outbox.remove(letter);
      if (hand) this.#receive(hand);
      else this.#wantsHand = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The usual cause is a class that has changed. This also tells if the project is out of reach.
      this.#listener.page(await this.#server.page());
      this.#listener.refused(letter, error.message);
    }
  }

  /** @param {Hand} hand */
  #receive(hand) {
    this.#wantsHand = false;
    this.#holding = hand.posts.length > 0;
    this.#listener.hand(hand);
  }
}
