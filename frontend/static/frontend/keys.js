/** Names a key press in the same way on every keyboard layout. */

/**
 * A digit is named by its place, since French and Czech keyboards type other things there. A
 * letter is the one on the cap, or where the cap has no Latin letter, the one in its place.
 * Everything else keeps its own name, such as "Enter" or "?".
 * @param {KeyboardEvent} event
 */
export function keyName({ key, code }) {
  if (key === "؟") return "?";
  if (key === "?" || key === "/") return key;
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  const byPlace = /^Digit(\d)$/.exec(code) ?? (/[^ -~]/.test(key) && /^Key([A-Z])$/.exec(code));
  return byPlace ? byPlace[1].toLowerCase() : key;
}
