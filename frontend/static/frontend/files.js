/** The files page: an upload's progress, and the export options that a format has no place for. */

const drop = document.querySelector(".drop");
const input = drop?.querySelector("input[type=file]");
const bar = drop?.querySelector("progress");

if (drop && bar && input instanceof HTMLInputElement) {
  for (const name of ["dragenter", "dragleave", "drop"]) {
    drop.addEventListener(name, () => drop.classList.toggle("over", name === "dragenter"));
  }
  drop.addEventListener("htmx:beforeRequest", () => {
    bar.hidden = false;
  });
  drop.addEventListener("htmx:xhr:progress", (event) => {
    const { loaded, total } = /** @type {CustomEvent} */ (event).detail;
    if (total) bar.value = loaded / total;
  });
  drop.addEventListener("htmx:afterRequest", () => {
    bar.hidden = true;
    input.value = ""; // or choosing the same file again would be no change
  });
}

document.querySelector(".formats")?.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  const without = target.dataset.without?.split(" ") ?? [];
  for (const box of target.form?.querySelectorAll("input") ?? []) {
    if (box.type === "checkbox") box.disabled = without.includes(box.name);
  }
});
