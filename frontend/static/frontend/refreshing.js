/** What a page fetches by itself waits while it would close a menu or undo what was typed. */

const PATIENCE = 500;

/** The folds that the reader has opened, and the fields that they have changed. @type {WeakSet<EventTarget>} */
const touched = new WeakSet();

/** @param {Element} each */
function isHeld(each) {
  if (each instanceof HTMLDetailsElement) return each.open && touched.has(each);
  if (each.closest(".menu:not([open])")) return false;
  // Its list may be open.
  if (each instanceof HTMLSelectElement) return touched.has(each) || each === document.activeElement;
  if (!(each instanceof HTMLInputElement || each instanceof HTMLTextAreaElement)) return each.checkVisibility();
  const ticked = each instanceof HTMLInputElement && each.checked !== each.defaultChecked;
  return touched.has(each) && (ticked || each.value !== each.defaultValue);
}

/** Whether the reader would lose something if this were drawn anew. @param {Element} region */
export const inUse = (region) => [...region.querySelectorAll("details, input, select, textarea, dialog, [popover]")].some(isHeld);

/** @param {Element} region @param {() => void} redraw */
export function whenFree(region, redraw) {
  if (!region.isConnected) return;
  if (inUse(region)) setTimeout(whenFree, PATIENCE, region, redraw);
  else redraw();
}

document.addEventListener("input", ({ target }) => target && touched.add(target));

document.addEventListener("click", ({ target }) => {
  const fold = target instanceof Element && target.closest("summary")?.parentElement;
  if (fold) touched.add(fold);
});

document.addEventListener("htmx:beforeSwap", (event) => {
  const { target, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  const cause = requestConfig.triggeringEvent?.type; // a poll has none, and asks again by itself
  if ((cause && cause !== "job-finished") || !inUse(target)) return;
  event.preventDefault();
  if (cause) whenFree(target, () => target.dispatchEvent(new Event(cause)));
});
