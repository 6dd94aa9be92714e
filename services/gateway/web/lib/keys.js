// Keys that work anywhere in a view.

/**
 * @typedef {object} Binding
 * @property {string[]} keys As in `Space`, `>`, `Shift+Z` or `Ctrl+C`. Ctrl also stands for a Mac's Command key.
 * @property {() => unknown} action
 * @property {() => boolean} [when] While this is false, the key is left to the browser.
 */

/** A control that was reached with Tab keeps these. */
const CONTROL_KEYS = ["Space", "Home"];

/** @param {Event} event */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("textarea, input:is([type=text], [type=number], [type=password])");

/**
 * Binds keys everywhere but in a text box or under a dialog. A click leaves the focus on a button, but does not mean
 * that Space should press it again.
 * @param {Binding[]} bindings
 * @param {AbortSignal} signal
 */
export function bindKeys(bindings, signal) {
  let isTabbing = false;
  const point = () => {
    isTabbing = false;
  };
  const press = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Tab") isTabbing = true;
    if (event.defaultPrevented || isTyping(event) || document.querySelector("dialog[open]")) return;
    const name = nameOf(event);
    const control = event.target instanceof Element && !event.target.matches("body, main, canvas") && event.target;
    if (control && isTabbing && (CONTROL_KEYS.includes(name) || control.matches("select"))) return;
    const binding = bindings.find(({ keys, when }) => keys.includes(name) && (when?.() ?? true));
    if (!binding) return;
    event.preventDefault();
    binding.action();
  };
  document.addEventListener("pointerdown", point, { signal, capture: true });
  document.addEventListener("keydown", press, { signal });
}

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (key === " " && !ctrlKey && !metaKey && !altKey) return "Space";
  // Which of Shift, Alt and AltGr a sign needs depends on the keyboard. AltGr can come as Ctrl with Alt.
  const isSign = /^[^\p{L}]$/u.test(key);
  if (isSign && !metaKey && (!ctrlKey || altKey)) return key;
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"].filter(Boolean);
  return [...held, key.length === 1 ? key.toUpperCase() : key].join("+");
}
