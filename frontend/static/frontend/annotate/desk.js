/** The posts before and behind the person, and the one in front of them. It outlasts a reload. */

import { blank, draftOf, touched } from "./sheet.js";

/** @import { Card, Sheet } from "./sheet.js" */

const REMEMBERED = 50;

export class Desk {
  /** The posts to answer. Only the person moves the first one. @type {Sheet[]} */
  ahead = [];
  /** The posts that were answered, the latest last. @type {Sheet[]} */
  behind = [];
  /** An earlier post that they went back to. @type {{index: number, sheet: Sheet} | null} */
  revisit = null;
  #store;

  /** @param {string} store */
  constructor(store) {
    this.#store = store;
    Object.assign(this, JSON.parse(sessionStorage.getItem(store) ?? "{}"));
    // Posts that they had not begun may have gone to others since.
    this.ahead = this.ahead.filter(begun);
  }

  /** @returns {Sheet | undefined} */
  get sheet() {
    return this.revisit?.sheet ?? this.ahead[0];
  }

  /** The posts that no reply may take away. */
  get #staying() {
    return this.ahead.filter((sheet, index) => index === 0 || begun(sheet));
  }

  keep() {
    sessionStorage.setItem(this.#store, JSON.stringify(this));
  }

  /** Bring the waiting posts in line with those that the server says are ours. @param {Card[]} cards */
  deal(cards) {
    const kept = this.#staying;
    const fresh = cards.filter(({ id }) => !kept.some(({ card }) => card.id === id));
    this.ahead = [...kept, ...fresh.map(blank)];
  }

  /** Put away the post in front of the person, who has answered it. @param {Sheet} sheet */
  finish(sheet) {
    if (this.revisit) [sheet.before] = this.behind.splice(this.revisit.index, 1);
    else this.ahead.shift();
    this.revisit = null;
    this.behind = [...this.behind, sheet].slice(-REMEMBERED);
  }

  /** Go one post back (-1) or forward (1). @param {number} step */
  browse(step) {
    const index = Math.max((this.revisit?.index ?? this.behind.length) + step, 0);
    const saved = this.behind[index];
    this.revisit = saved ? { index, sheet: { ...saved, drafts: [draftOf(saved)] } } : null;
  }

  /** Take back the latest answer. An edit gives way to what it replaced. */
  takeBack() {
    const last = this.behind.pop();
    if (last?.before) {
      this.behind.push(last.before);
      this.browse(-1);
    } else if (last) {
      this.ahead = [{ ...last, drafts: [draftOf(last)], skipped: false }, ...without(this.ahead, last)];
    }
    return last;
  }

  /** A post that the server refused comes next, after the one being read. @param {Sheet} sheet */
  comeBack(sheet) {
    const here = this.#staying.find((each) => each.card.id === sheet.card.id);
    if (here) {
      here.refusal = sheet.refusal;
      return;
    }
    const revisited = this.revisit && this.behind[this.revisit.index];
    this.behind = this.behind.filter((each) => each === revisited || each.card.id !== sheet.card.id);
    if (this.revisit && revisited) this.revisit.index = this.behind.indexOf(revisited);
    this.ahead = without(this.ahead, sheet).toSpliced(1, 0, sheet);
  }
}

/** @param {Sheet} sheet */
function begun(sheet) {
  const { classes, spans, priority } = draftOf(sheet);
  return touched(sheet) || Boolean(classes ?? priority ?? spans.length);
}

/** @param {Sheet[]} sheets @param {Sheet} gone */
function without(sheets, gone) {
  return sheets.filter(({ card }) => card.id !== gone.card.id);
}
