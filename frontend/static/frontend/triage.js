/** Keeps the triage feed fresh without moving it under the reader's hand, and gives it keys. */

import { keyName } from "./keys.js";
import { inUse } from "./refreshing.js";
import { tell } from "./shell.js";

const ROUND = 8000;
const AWAY = 60_000; // with no sign of the reader for this long, the list may change by itself

const news = document.querySelector("#news button");
const title = document.title;
const feed = () => /** @type {HTMLElement} */ (document.getElementById("feed"));
/** @param {Element} list */
const cardsOf = (list) => [...list.querySelectorAll("article")];

/** It is not on the page, or has become an alert since it was drawn. @param {Element} card */
function isNews(card) {
  const drawn = document.getElementById(card.id);
  return !drawn || (card.matches(".alert") && !drawn.matches(".alert"));
}

let activeAt = Date.now();
let asked = 0;
/** Ticks or a priority were changed, and not yet sent. @type {Set<string>} */
const edited = new Set();
/** @type {HTMLElement | undefined} */
let trouble;

/** The list as the server would draw it now, unless a later request has overtaken this one. */
async function latest() {
  const turn = ++asked;
  try {
    const options = { headers: { "X-List": "1" }, signal: AbortSignal.timeout(20_000) };
    const response = await fetch(location.href, options);
    const list = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("feed");
    if (!list) throw new Error("Signed out, or refused.");
    trouble?.remove();
    return turn === asked ? list : null;
  } catch {
    if (!trouble?.isConnected) trouble = tell("This list is not being updated. Check your connection, or reload the page.", "warning");
    return null;
  }
}

/** @param {HTMLElement} list */
function show(list) {
  feed().replaceWith(list);
  Reflect.get(window, "htmx").process(list);
  edited.clear();
  announce(0, 0);
}

/** @param {number} count @param {number} alerts */
function announce(count, alerts) {
  if (!(news instanceof HTMLElement)) return;
  const text = `Show ${count} more${alerts ? `, with ${alerts} alert${alerts > 1 ? "s" : ""}` : ""}`;
  if (news.textContent !== text) news.textContent = text;
  news.hidden = !count;
  document.title = alerts ? `(${alerts}) ${title}` : title;
}

async function refresh() {
  const list = await latest();
  if (!list) return;
  const shown = cardsOf(feed());
  if (!shown.length || (!edited.size && !inUse(feed()) && !document.hidden && Date.now() - activeAt > AWAY)) return show(list);

  const troubles = list.querySelector("#troubles");
  if (troubles) feed().querySelector("#troubles")?.replaceWith(troubles);

  const others = list.querySelector("template")?.content;
  for (const card of shown.filter(({ classList }) => classList.contains("open"))) {
    const note = others?.querySelector(`[data-item="${card.id}"]`)?.textContent;
    for (const each of [card, card.querySelector(".actions")]) {
      if (note) each?.setAttribute("data-others", note);
      else each?.removeAttribute("data-others");
    }
  }
  const unseen = cardsOf(list).filter(isNews);
  announce(unseen.length, unseen.filter(({ classList }) => classList.contains("alert")).length);
}

async function round() {
  const started = Date.now();
  await refresh();
  // A slow filter is asked less often, so that open pages never keep the server busy.
  setTimeout(round, Math.min(Math.max(ROUND, 20 * (Date.now() - started)), AWAY));
}

/** @param {Element | null} [except] */
function closeMenus(except) {
  for (const menu of feed().querySelectorAll("details")) if (menu !== except) menu.open = false;
}

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select, input:not([type=checkbox])")) return;
  const [name, cards, card] = [keyName(event), cardsOf(feed()), target.closest("article")];
  if (name === "j" || name === "k") {
    closeMenus();
    cards[card ? cards.indexOf(card) + (name === "j" ? 1 : -1) : 0]?.focus();
  } else if (name === "Escape") {
    closeMenus();
    card?.focus();
  } else if (card && !event.repeat && !card.dataset.others) {
    [...card.querySelectorAll("button, summary")].forEach((each) => {
      if (each instanceof HTMLElement && each.dataset.key === name) each.click();
    });
    if (name === "d") card.querySelector("details")?.querySelector("button")?.focus();
  }
}

if (news) {
  for (const type of ["keydown", "pointerdown", "pointermove", "scroll"]) {
    addEventListener(type, () => (activeAt = Date.now()));
  }
  addEventListener("focus", () => {
    activeAt = Date.now();
    refresh();
  });
  document.addEventListener("keydown", press);
  document.addEventListener("click", ({ target }) => target instanceof Element && closeMenus(target.closest("details")));
  document.addEventListener("change", ({ target }) => {
    const card = target instanceof Element && target.closest("article");
    if (card) edited.add(card.id);
  });
  // A list that was asked for before an action would undo it on the screen.
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    asked++;
    if (!(target instanceof HTMLElement && target.matches("article"))) return;
    if (!target.matches(".taken")) edited.delete(target.id);
    if (document.activeElement === document.body) target.focus({ preventScroll: true });
  });
  news.addEventListener("click", async () => {
    const list = await latest();
    if (!list) return;
    const [unseen] = cardsOf(list).filter(isNews);
    show(list);
    unseen?.focus();
  });
  setTimeout(round, ROUND);
}
