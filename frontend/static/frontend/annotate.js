/** The annotation screen's keys and buttons. What they do is in annotate/screen.js. */

import { choiceOf } from "./annotate/choices.js";
import * as screen from "./annotate/screen.js";
import { element } from "./annotate/view.js";
import { keyName } from "./keys.js";

/** @param {string} id */
const dialog = (id) => /** @type {HTMLDialogElement} */ (element(id));
const flagForm = /** @type {HTMLFormElement} */ (dialog("flag").firstElementChild);

/** By the buttons' `data-action`. @type {Record<string, () => void>} */
const ACTIONS = {
  save: screen.save,
  skip: screen.skip,
  adopt: screen.adopt,
  clear: screen.clear,
  undo: screen.undo,
  back: () => screen.browse(-1),
  forward: () => screen.browse(1),
  guide: () => dialog("guide").showModal(),
  keys: () => dialog("keys").showModal(),
  find: () => screen.classes.finder?.focus(),
  forget: () => screen.classes.reset(),
  flag() {
    flagForm.reset();
    if (screen.text() !== undefined) dialog("flag").showModal();
  },
};

/** @type {Record<string, string>} */
const KEYS = {
  Enter: "save",
  s: "skip",
  a: "adopt",
  u: "undo",
  b: "back",
  n: "forward",
  f: "flag",
  g: "guide",
  "?": "keys",
  "/": "find",
  Escape: "forget",
};

document.addEventListener("keydown", (event) => {
  const name = keyName(event);
  const target = /** @type {HTMLElement} */ (event.target);
  const open = document.querySelector("dialog[open]");
  // A held Enter would also press whichever button has the focus, again and again.
  if (event.repeat && name === "Enter") event.preventDefault();
  if (event.defaultPrevented || event.altKey || target.matches("input")) return;
  if (open) {
    if (open.id !== "flag" && open.id === KEYS[name] && !event.repeat) dialog(open.id).close();
    return;
  }
  if ((name === "Enter" || name === " ") && target.matches("a, button")) return;

  const command = event.ctrlKey || event.metaKey;
  const action = command ? name === "z" && !event.shiftKey && "undo" : KEYS[name];
  const choice = !command && choiceOf(({ dataset }) => dataset.key === name);
  if (action || choice || (!command && /^\d$/.test(name))) {
    event.preventDefault();
    if (event.repeat) return;
    if (action) ACTIONS[action]();
    else if (choice) screen.pick(choice);
    else screen.classes.type(name);
  } else if (screen.text() !== undefined) screen.marking.press(event);
});

document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const exit = target.closest("a[href]:not([href^='#']), nav button");
  if (exit && !event.ctrlKey && !event.metaKey) screen.leave();
  const button = target.closest("main button:not(dialog *)");
  if (!(button instanceof HTMLElement)) return;
  // After a click, Enter should save the post, and not press the same button again.
  if (event.detail > 0) button.blur();
  const choice = choiceOf((each) => each === button);
  if (choice) screen.pick(choice);
  ACTIONS[button.dataset.action ?? ""]?.();
});

flagForm.addEventListener("submit", ({ submitter }) => {
  const { value } = /** @type {HTMLButtonElement} */ (submitter);
  if (value) screen.flag(String(new FormData(flagForm).get("comment")), value === "skip");
});

// Dragging marks words, so it can't also select them for a translator.
document.addEventListener("copy", (event) => {
  const text = screen.text();
  if (text === undefined || !getSelection()?.isCollapsed || document.activeElement?.matches("input")) return;
  event.clipboardData?.setData("text/plain", text);
  event.preventDefault();
});

screen.start();
