/** Keeps the page's `data-live` parts as the server would draw them now. */

/** The parts as they came, before the screen drew on them. @param {Document} page */
const sources = (page) =>
  new Map([...page.querySelectorAll("[data-live]")].map((part) => [part.id, part.outerHTML]));

let known = sources(document);

/** Returns the ids of the parts that changed. Their elements stay, with their listeners. @param {Document} page */
export function refresh(page) {
  const latest = sources(page);
  const changed = [...latest.keys()].filter((id) => latest.get(id) !== known.get(id));
  known = latest;
  for (const id of changed) {
    const [part, fresh] = [document.getElementById(id), page.getElementById(id)];
    if (!part || !fresh) continue;
    for (const name of part.getAttributeNames()) part.removeAttribute(name);
    for (const { name, value } of fresh.attributes) part.setAttribute(name, value);
    part.replaceChildren(...fresh.childNodes);
  }
  return changed;
}
