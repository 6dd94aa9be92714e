// A game's name, which is changed by typing over it.

import { h, whenChanged } from "./dom.js";

/** The API's limit, in characters. */
const LONGEST_NAME = 200;

/**
 * @param {string} placeholder
 * @param {(name: string) => Promise<unknown>} rename
 */
export function nameBox(placeholder, rename) {
  const element = h("input", {
    type: "text",
    class: "name",
    placeholder,
    maxlength: LONGEST_NAME,
    autocomplete: "off",
    "aria-label": "Name",
    title: "Rename",
  });
  let saved = "";
  element.addEventListener("change", () => rename(element.value));
  element.addEventListener("keydown", ({ key, isComposing }) => {
    if (isComposing) return;
    if (key === "Escape") element.value = saved;
    if (key === "Escape" || key === "Enter") element.blur();
  });
  const show = whenChanged((/** @type {string} */ name) => {
    // What is being typed is newer still.
    if (document.activeElement !== element || element.value === saved) element.value = name;
    saved = name;
  });
  return { element, show };
}
