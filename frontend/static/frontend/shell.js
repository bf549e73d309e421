/** What every page does: menus, messages, confirmations, copying, uploads, reloading, and htmx's failures. */

import { inUse, whenFree } from "./refreshing.js";

/** The header that Django wants with every request that writes. */
export const csrfHeader = () => ({ "X-CSRFToken": document.body.dataset.csrf ?? "" });

/**
 * Show a message at the top of the page, in place of the last one.
 * @param {string} text
 * @param {"success" | "warning" | "error"} [tone]
 */
export function tell(text, tone = "error") {
  const notice = document.createElement("p");
  notice.className = `notice ${tone}`;
  notice.textContent = text;
  document.getElementById("messages")?.replaceChildren(notice);
  return notice;
}

/** @param {HTMLElement} button Its `data-copy` is the id of the element to copy. */
async function copy(button) {
  const source = document.getElementById(button.dataset.copy ?? "");
  if (!source) return;
  // Browsers give no clipboard to a page on a plain local network.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(source.innerText);
    tell("Copied.", "success");
  } else {
    getSelection()?.selectAllChildren(source);
    tell("It is selected: copy it with your keyboard or the menu.", "success");
  }
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const toggle = target.closest(".rail-toggle");
  toggle?.setAttribute("aria-expanded", String(toggle.getAttribute("aria-expanded") !== "true"));
  if (getSelection()?.isCollapsed) target.closest("#messages .notice")?.remove();
  const copier = target.closest("[data-copy]");
  if (copier instanceof HTMLElement) copy(copier);
});

/** A card that opens over the page may open beyond the edge of the screen. @param {Event} event */
function revealMenu({ target }) {
  const card = target instanceof HTMLDetailsElement && target.open && target.lastElementChild;
  if (card && getComputedStyle(card).position === "absolute") card.scrollIntoView({ block: "nearest" });
}

document.addEventListener("toggle", revealMenu, { capture: true });

function reload() {
  const page = document.querySelector("main") ?? document.body;
  if (inUse(page)) tell("This page has news. Reload it when you have finished here.", "success");
  whenFree(page, () => location.reload());
}

document.addEventListener("page-outdated", reload, { once: true });

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  const form = target instanceof Element && target.closest("[data-submit-on-change]");
  if (form instanceof HTMLFormElement) form.requestSubmit();
});

/** @param {Event} event Caught on its way down, before a form can send what was chosen. */
function refuseTooLarge(event) {
  const input = event.target;
  if (!(input instanceof HTMLInputElement && input.files)) return;
  const most = Number(document.body.dataset.uploadBytes);
  if ([...input.files].reduce((sum, { size }) => sum + size, 0) <= most) return;
  event.stopPropagation();
  input.value = "";
  const advice = input.form?.dataset.tooLarge ?? "Choose a smaller file.";
  tell(`That is too large: an upload may have ${most / 2 ** 30} GB. ${advice}`);
}

document.addEventListener("change", refuseTooLarge, { capture: true });

document.addEventListener("htmx:configRequest", (event) => {
  Object.assign(/** @type {CustomEvent} */ (event).detail.headers, csrfHeader());
});

/** @type {HTMLElement | undefined} */
let unreachable;

document.addEventListener("htmx:sendError", () => {
  if (!unreachable?.isConnected) unreachable = tell("Tocsin can’t be reached. Check your connection, then try again.");
});

document.addEventListener("htmx:afterOnLoad", () => unreachable?.remove());

document.addEventListener("htmx:responseError", (event) => {
  const { status } = /** @type {CustomEvent} */ (event).detail.xhr;
  const cause = {
    403: "Your role does not allow that.",
    404: "That is no longer there: it has been deleted. Reload the page.",
    413: "That is more than the server, or a proxy before it, takes at once. Send a smaller file.",
    507: "The server’s disk is full, so this was not saved. Tell whoever runs Tocsin.",
  };
  tell(Reflect.get(cause, status) ?? `That failed (error ${status}). Reload the page and try again.`);
});
