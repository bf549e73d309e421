/** The class buttons: chosen by click, by their digits, or by typing part of a name. */

/**
 * @typedef {object} PostClass
 * @property {number} id
 * @property {string} name
 * @property {string} key
 * @property {boolean} needsRationale
 * @property {boolean} irrelevant Its posts are of no use, which is also their priority.
 * @property {HTMLButtonElement} button
 */

export class Classes {
  /** @type {PostClass[]} */
  all = [];
  multiLabel = false;
  #element;
  #choose;
  /** The first of two digits, or "". */
  #typed = "";

  /** @param {HTMLElement} element @param {(chosen: PostClass) => void} choose */
  constructor(element, choose) {
    this.#element = element;
    this.#choose = choose;
    this.read();
    element.addEventListener("click", ({ target }) => {
      const clicked = this.all.find(({ button }) => button.contains(/** @type {Node} */ (target)));
      if (clicked) this.#pick(clicked);
    });
    element.addEventListener("input", () => this.#narrow());
    element.addEventListener("keydown", (event) => {
      if (event.target !== this.finder || event.isComposing) return;
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      const first = this.all.find(({ button }) => !button.hidden);
      const chosen = event.key === "Enter" && this.finder?.value ? first : undefined;
      this.finder?.blur();
      if (chosen) this.#pick(chosen);
      else this.reset();
    });
  }

  /** Only a project with many classes has one. */
  get finder() {
    return this.#element.querySelector("input");
  }

  /** Learn the classes from the buttons, which the server draws. */
  read() {
    this.multiLabel = "multiLabel" in this.#element.dataset;
    this.all = [...this.#element.querySelectorAll("button")].map((button) => {
      const { id, name = "", key = "" } = button.dataset;
      const [needsRationale, irrelevant] = ["needsRationale", "irrelevant"].map((flag) => flag in button.dataset);
      return { id: Number(id), name, key, needsRationale, irrelevant, button };
    });
  }

  /** @param {string} digit */
  type(digit) {
    const typed = this.#typed + digit;
    const match = this.all.find(({ key }) => key === typed);
    if (match) return this.#pick(match);
    this.#typed = this.all.some(({ key }) => key.startsWith(typed)) ? typed : "";
    this.#narrow();
  }

  /** Forget a first digit or a search. */
  reset() {
    this.#typed = "";
    if (this.finder) this.finder.value = "";
    this.#narrow();
  }

  /** @param {PostClass[]} chosen @param {boolean} suggested Whether by the model alone. */
  draw(chosen, suggested) {
    for (const each of this.all) {
      each.button.ariaPressed = String(chosen.includes(each));
      each.button.classList.toggle("suggested", suggested && chosen.includes(each));
    }
  }

  /** @param {PostClass} chosen */
  #pick(chosen) {
    this.reset();
    this.#choose(chosen);
  }

  #narrow() {
    const sought = (this.finder?.value ?? "").trim().toLowerCase();
    for (const { button, key } of this.all) {
      button.hidden = !button.textContent.toLowerCase().includes(sought);
      button.classList.toggle("passed-over", !key.startsWith(this.#typed));
    }
  }
}
