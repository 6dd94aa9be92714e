// Files that are dropped on the page or pasted into it.

import { isTyping } from "./keys.js";

/**
 * Calls `open` with the files dropped anywhere, or with files or text pasted outside a text box.
 * @param {HTMLElement} target Has the class `dropping` while a file is over the page.
 * @param {(content: Blob, ...others: Blob[]) => void} open
 * @param {AbortSignal} signal
 */
export function acceptFiles(target, open, signal) {
  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  const take = (event, data) => {
    target.classList.remove("dropping");
    const text = isTyping(event) ? "" : data?.getData("text/plain");
    const [file, ...others] = data?.files ?? [];
    const content = file ?? (text?.trim() ? textFile(text) : undefined);
    if (!content) return;
    event.preventDefault();
    open(content, ...others);
  };
  const hover = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    target.classList.add("dropping");
  };
  document.addEventListener("dragover", hover, { signal });
  document.addEventListener("dragleave", () => target.classList.remove("dropping"), { signal });
  document.addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
  document.addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
}

/**
 * Text as a request body. A line break is added, since the API suspects a body without one of having lost them.
 * @param {string} text
 */
export const textFile = (text) => new Blob([text, "\n"]);
