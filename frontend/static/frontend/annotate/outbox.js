/** What the person has done that the server has not yet confirmed. It outlasts the browser. */

/** @import { Sheet } from "./sheet.js" */

/**
 * @typedef {object} Letter
 * @property {string} key Makes sending it twice harmless.
 * @property {"save" | "skip" | "withdraw" | "flag"} kind
 * @property {Sheet} sheet
 * @property {object} fields
 */

export class Outbox {
  #store;

  /** @param {string} store */
  constructor(store) {
    this.#store = store;
  }

  /** Read afresh each time, as other tabs write here too. @returns {Letter[]} */
  get letters() {
    return JSON.parse(localStorage.getItem(this.#store) ?? "[]");
  }

  get unsent() {
    return this.letters.filter(({ sheet }) => !sheet.refusal);
  }

  get refused() {
    return this.letters.filter(({ sheet }) => sheet.refusal);
  }

  /** Whether an answer to this post is on its way. @param {string} id */
  answers(id) {
    return this.letters.some(({ kind, sheet }) => kind !== "flag" && sheet.card.id === id);
  }

  /** @param {Letter["kind"]} kind @param {Sheet} sheet @param {object} fields */
  add(kind, sheet, fields = {}) {
    const superseded = (/** @type {Letter} */ other) =>
      kind !== "flag" && other.sheet.refusal && other.sheet.card.id === sheet.card.id;
    const letter = { key: newKey(), kind, sheet: { ...sheet, refusal: undefined }, fields };
    this.#write([...this.letters.filter((other) => !superseded(other)), letter]);
  }

  /** @param {Letter} letter */
  remove({ key }) {
    this.#write(this.letters.filter((other) => other.key !== key));
  }

  /** Keep a refused answer for the person to mend, unless they already gave another. @param {Letter} letter @param {string} refusal */
  refuse(letter, refusal) {
    this.remove(letter);
    if (this.answers(letter.sheet.card.id)) return;
    this.#write([...this.letters, { ...letter, sheet: { ...letter.sheet, refusal } }]);
  }

  /** @param {Letter[]} letters */
  #write(letters) {
    if (letters.length) localStorage.setItem(this.#store, JSON.stringify(letters));
    else localStorage.removeItem(this.#store);
  }
}

/** Browsers withhold `crypto.randomUUID` from a page on a plain local network. */
function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
