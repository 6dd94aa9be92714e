// A game's name: the one that a file suggests, and the box in which it is typed over.

import { h, whenChanged } from "./dom.js";

/** The API's limit, in characters. */
const LONGEST_NAME = 200;

/** @param {File} file */
export function gameNameOf(file) {
  const stem = file.name.replace(/(\.\w+)?(\.gz)?$/, "").replace(/\p{Cc}/gu, " ");
  return [...stem].slice(0, LONGEST_NAME).join("");
}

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
