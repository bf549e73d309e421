/** Correcting a label in the attention review. htmx brings the form, and takes it away on "done". */

import { Marking } from "./marking.js";
import { csrfHeader, tell } from "./shell.js";

/** @param {HTMLFormElement} form */
function edit(form) {
  const words = /** @type {HTMLElement} */ (form.querySelector(".words"));
  const { pieces, spans, suggested } = JSON.parse(form.querySelector("script")?.textContent ?? "");
  const marking = new Marking(words, () => {});
  const done = () => form.dispatchEvent(new Event("done"));
  marking.show(pieces, spans);
  words.focus();

  form.querySelector("[name=cancel]")?.addEventListener("click", done);
  form.querySelector("[name=suggested]")?.addEventListener("click", () => {
    marking.spans = suggested;
    words.focus();
  });
  form.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape") done();
    if (key === "Enter" && target === words) form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // No marks where there were none is still "not asked", never "no word justifies it".
    if (await saved(form, marking.spans.length || spans ? marking.spans : null)) done();
  });
}

/** @param {HTMLFormElement} form @param {import("./marking.js").Span[] | null} rationales */
async function saved(form, rationales) {
  const fields = new FormData(form);
  const labels = fields.getAll("labels");
  if (!labels.length) {
    tell("Choose a class first.");
    return false;
  }
  try {
    const response = await fetch(form.action, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...csrfHeader() },
      body: JSON.stringify({ post: fields.get("post"), labels, rationales, ruling: true }),
    });
    if (response.ok) tell("Saved. The next training uses it.", "success");
    else tell(`Not saved. ${(await response.json()).detail}`);
    return response.ok;
  } catch {
    tell("Not saved: Tocsin can’t be reached. Your marks are still here, so try again.");
    return false;
  }
}

document.addEventListener("htmx:load", ({ target }) => {
  if (target instanceof HTMLFormElement && target.matches(".correction")) edit(target);
});
