/**
 * Marks whole words of a post by mouse, touch or keyboard. Needs marking.css.
 *
 *     const marking = new Marking(element, () => console.log(marking.spans));
 *     marking.show(pieces, spans);
 *
 * The pieces are the server's. Every span is made of their offsets: none is computed here, where
 * strings count UTF-16 units.
 */

import { keyName } from "./keys.js";

/**
 * @typedef {[start: number, end: number]} Span
 * @typedef {object} Piece
 * @property {string} text
 * @property {number} start
 * @property {number} end
 * @property {boolean} word
 * @property {number | null} token_index
 */

const REACH = 24; // how many pixels from a word a press may land

export class Marking {
  /** One element for each piece, in order. @type {HTMLElement[]} */
  #elements = [];
  /** @type {Piece[]} */
  #pieces = [];
  /** @type {{piece: Piece, element: HTMLElement}[]} */
  #words = [];
  /** @type {Span[]} */
  #spans = [];
  /** The word that the keyboard is on, or -1. */
  #cursor = -1;
  /** A drag, or a run of Shift+arrows, under way. @type {{anchor: number, base: Span[]} | null} */
  #stroke = null;
  #element;
  #onChange;
  #voice = document.createElement("span");

  /**
   * @param {HTMLElement} element Empty, with an aria-label.
   * @param {() => void} onChange Called when the person has changed the marks.
   */
  constructor(element, onChange) {
    this.#element = element;
    this.#onChange = onChange;
    element.classList.add("marking");
    // The role makes a screen reader pass the arrow keys on.
    Object.assign(element, { dir: "auto", tabIndex: 0, role: "application" });
    Object.assign(this.#voice, { className: "visually-hidden", role: "status" });
    element.after(this.#voice);
    element.addEventListener("pointerdown", (event) => this.#drag(event));
    element.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {Piece[]} pieces @param {Span[] | null} spans */
  show(pieces, spans = null) {
    this.#pieces = pieces;
    this.#elements = pieces.map(draw);
    this.#words = pieces
      .map((piece, index) => ({ piece, element: this.#elements[index] }))
      .filter(({ piece }) => piece.word);
    this.#element.replaceChildren(...this.#elements);
    this.#cursor = -1;
    this.spans = spans ?? [];
  }

  /** In order, and never overlapping. */
  get spans() {
    return this.#spans;
  }

  set spans(spans) {
    this.#stroke = null;
    this.#set(spans);
  }

  /** Underline a model's spans, which are no part of `spans`. @param {Span[]} spans */
  suggest(spans) {
    this.#paint("suggested", spans);
  }

  /**
   * Act on a key, if it is one of ours. The element passes on its own; a page may pass others.
   * @param {KeyboardEvent} event
   */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.#words.length) return;
    const name = keyName(event);
    const target = this.#target(name);
    const from = this.#cursor;
    if (target !== undefined) {
      this.#moveTo(target);
      if (event.shiftKey) {
        this.#stroke ??= { anchor: from < 0 ? target : from, base: this.#spans };
        this.#sweep(target);
      } else this.#stroke = null;
    } else if (name === " ") {
      this.#moveTo(Math.max(from, 0));
      this.spans = this.#toggled(this.#spans, this.#cursor);
    } else if (name === "x") this.spans = [];
    else return;
    event.preventDefault();
    if (target === undefined || event.shiftKey) this.#onChange();
    const word = this.#words[this.#cursor]?.piece;
    const marked = word && this.#spans.some((span) => touches(span, word));
    this.#voice.textContent = word ? `${word.text}${marked ? ", marked" : ""}` : "";
  }

  /** The word that a key leads to. @param {string} name */
  #target(name) {
    const last = this.#words.length - 1;
    const backward = this.#element.matches(":dir(rtl)") ? "ArrowRight" : "ArrowLeft";
    if (name === "Home") return 0;
    if (name === "End") return last;
    if (!name.startsWith("Arrow")) return undefined;
    if (this.#cursor < 0) return name === backward || name === "ArrowUp" ? last : 0;
    if (name === "ArrowUp" || name === "ArrowDown") {
      const box = this.#words[this.#cursor].element.getBoundingClientRect();
      const line = parseFloat(getComputedStyle(this.#element).lineHeight);
      const y = name === "ArrowUp" ? box.top - line / 2 : box.bottom + line / 2;
      const beyond = (/** @type {DOMRect} */ other) =>
        name === "ArrowUp" ? other.bottom <= box.top : other.top >= box.bottom;
      return this.#nearest(box.left + box.width / 2, y, beyond)?.index ?? this.#cursor;
    }
    return Math.min(Math.max(this.#cursor + (name === backward ? -1 : 1), 0), last);
  }

  /** @param {number} index */
  #moveTo(index) {
    this.#words[this.#cursor]?.element.classList.remove("cursor");
    this.#cursor = index;
    this.#words[index].element.classList.add("cursor");
    this.#words[index].element.scrollIntoView({ block: "nearest" });
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const pressed = this.#nearest(down.clientX, down.clientY);
    if (down.button !== 0 || !down.isPrimary || !pressed || pressed.distance > REACH) return;
    const stroke = { anchor: pressed.index, base: this.#spans };
    const listeners = new AbortController();
    /** @param {"pointermove" | "pointerup" | "pointercancel"} type @param {(event: PointerEvent) => void} act */
    const on = (type, act) =>
      this.#element.addEventListener(
        type,
        (event) => {
          if (event.pointerId !== down.pointerId) return;
          if (type !== "pointermove") listeners.abort();
          // A key may have brought another post while the button was down.
          if (this.#stroke === stroke) act(event);
        },
        { signal: listeners.signal },
      );
    on("pointermove", ({ clientX, clientY }) => {
      this.#sweep(this.#nearest(clientX, clientY)?.index ?? stroke.anchor);
    });
    on("pointerup", () => {
      this.#stroke = null;
      this.#onChange();
    });
    on("pointercancel", () => (this.spans = stroke.base)); // the finger was scrolling
    this.#element.setPointerCapture(down.pointerId);
    this.#stroke = stroke;
    this.#sweep(stroke.anchor);
  }

  /** Mark from the stroke's anchor to this word, or unmark if all that was marked. @param {number} to */
  #sweep(to) {
    if (!this.#stroke) return;
    const { anchor, base } = this.#stroke;
    if (anchor === to) return this.#set(this.#toggled(base, to));
    const swept = this.#words.slice(Math.min(anchor, to), Math.max(anchor, to) + 1);
    const pieces = swept.map(({ piece }) => piece);
    const marked = pieces.every((piece) => base.some((span) => touches(span, piece)));
    this.#set(marked ? this.#without(base, pieces) : joined(base, pieces, pieces));
  }

  /** A single word joins its neighbours, so that taps build a phrase. @param {Span[]} spans @param {number} index */
  #toggled(spans, index) {
    const { piece } = this.#words[index];
    if (spans.some((span) => touches(span, piece))) return this.#without(spans, [piece]);
    const around = this.#words.slice(Math.max(index - 1, 0), index + 2);
    return joined(spans, [piece], around.map((word) => word.piece));
  }

  /** @param {Span[]} spans @param {Piece[]} gone Neighbouring words. @returns {Span[]} */
  #without(spans, gone) {
    const [start, end] = cover(gone);
    return spans.flatMap((span) => {
      const inside = this.#pieces.filter((piece) => piece.word && touches(span, piece));
      const sides = [inside.filter((p) => p.end <= start), inside.filter((p) => p.start >= end)];
      return sides.filter((side) => side.length).map(cover);
    });
  }

  /** @param {Span[]} spans */
  #set(spans) {
    this.#spans = spans.toSorted((a, b) => a[0] - b[0]);
    this.#paint("marked", spans);
  }

  /** @param {string} name @param {Span[]} spans */
  #paint(name, spans) {
    this.#pieces.forEach((piece, index) => {
      this.#elements[index].classList.toggle(name, spans.some((span) => touches(span, piece)));
    });
  }

  /**
   * The word nearest to a point. Its line counts for more than its column, so that a drag beyond
   * the end of a short line stays on that line.
   * @param {number} x @param {number} y @param {(box: DOMRect) => boolean} allowed
   */
  #nearest(x, y, allowed = () => true) {
    let best;
    for (const [index, { element }] of this.#words.entries()) {
      for (const box of [...element.getClientRects()].filter(allowed)) {
        const across = Math.max(box.left - x, x - box.right, 0);
        const down = Math.max(box.top - y, y - box.bottom, 0);
        const cost = across + 1000 * Math.max(down - box.height / 4, 0);
        if (!best || cost < best.cost) best = { index, cost, distance: Math.hypot(across, down) };
      }
    }
    return best;
  }
}

/** @param {Piece} piece */
function draw(piece) {
  const element = document.createElement("span");
  element.textContent = piece.text;
  if (piece.word) element.className = piece.token_index === null ? "word unread" : "word";
  // With a direction of their own, a leading "RT @name" or link has no say in the post's.
  if (piece.word && piece.token_index === null) element.dir = "ltr";
  return element;
}

/** @param {Span} span @param {Piece} piece */
function touches([start, end], piece) {
  return start < piece.end && piece.start < end;
}

/** @param {Piece[]} pieces @returns {Span} */
function cover(pieces) {
  return [pieces[0].start, pieces[pieces.length - 1].end];
}

/**
 * The spans, with one more over `added` that takes in every span that touches `reach`.
 * @param {Span[]} spans @param {Piece[]} added @param {Piece[]} reach @returns {Span[]}
 */
function joined(spans, added, reach) {
  const taken = spans.filter((span) => reach.some((piece) => touches(span, piece)));
  const edges = [cover(added), ...taken].flat();
  return [...spans.filter((s) => !taken.includes(s)), [Math.min(...edges), Math.max(...edges)]];
}
