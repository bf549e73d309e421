/** The briefing pages: menus that close as menus do, one kind of window at a time, and printing. */

/** @param {Node | null} keeping A menu that holds this node stays open. */
function closeMenus(keeping) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(keeping)) menu.removeAttribute("open");
  }
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  closeMenus(target);
  if (target.closest("[data-print]")) print();
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.querySelector("details.menu[open]")?.querySelector("summary")?.focus();
  closeMenus(null);
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const rival = { since: "hours", hours: "since" }[target.name];
  const other = rival && target.value && target.form?.elements.namedItem(rival);
  if (other instanceof HTMLInputElement || other instanceof HTMLSelectElement) other.value = "";
});
