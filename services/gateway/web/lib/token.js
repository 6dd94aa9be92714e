// The bearer token: asked for when the API wants one, and kept until the tab is closed.

import { h } from "./dom.js";
import { storedValue } from "./storage.js";
import { button, errorLine, field, form, openDialog } from "./widgets.js";

const token = storedValue("sessionStorage", "warren.token");

/** @type {Promise<void> | undefined} All refused requests wait for the one dialog. */
let asking;

export const storedToken = token.get;

/** @param {string} [refusal] Why the last token would not do. */
export function askForToken(refusal) {
  asking ??= new Promise((resolve) => {
    // A header cannot carry other characters.
    const input = h("input", { type: "password", required: true, pattern: "[ -~]+", autofocus: true });
    const errors = errorLine();
    if (refusal) errors.show(refusal);
    const unlock = () => {
      token.set(input.value.trim());
      dialog.close();
    };
    const dialog = openDialog(
      { title: "This Warren is locked", name: "token", mustBeAnswered: true },
      h("p", { class: "muted" }, "Enter its ", h("code", {}, "WARREN_TOKEN"), ". It is kept until you close this tab."),
      form(unlock, field("Token", input), errors.element, button("Unlock", { icon: "key", kind: "primary" })),
    );
    dialog.addEventListener("close", () => {
      asking = undefined;
      resolve();
    });
  });
  return asking;
}
