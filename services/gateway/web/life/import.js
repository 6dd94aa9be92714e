// The dialog that takes a pattern or a rule, as text or as a file.

import { h } from "../lib/dom.js";
import { textFile } from "../lib/files.js";
import { icon } from "../lib/icons.js";
import { button, errorLine, field, form, openDialog, row } from "../lib/widgets.js";
import { ruleIn } from "./rules.js";

/** @import { PatternOpener } from "./opener.js" */

/**
 * @param {PatternOpener} opener
 * @param {(...contents: Blob[]) => Promise<void>} receive Does what pasting or dropping them would.
 * @param {AbortSignal} signal
 */
export function showImport(opener, receive, signal) {
  const errors = errorLine();
  const text = h("textarea", {
    rows: 8,
    required: true,
    autofocus: true,
    spellcheck: "false",
    placeholder: "x = 3, y = 3\nbo$2bo$3o!",
  });
  const take = async (/** @type {Blob[]} */ ...contents) => {
    await receive(...contents);
    dialog.close();
  };
  const openText = async () => {
    const content = textFile(text.value);
    if (await ruleIn(content)) await take(content);
    else await opener.open(content);
  };
  const submit = button("Open as a new game", { kind: "primary" });
  const place = button("Place on the board", {
    onClick: () => text.reportValidity() && errors.attempt(() => take(textFile(text.value)), place),
  });
  const picker = h("input", { type: "file", multiple: true, class: "unseen" });
  picker.addEventListener("change", async () => {
    const chosen = [...(picker.files ?? [])];
    if (chosen.length) await errors.attempt(() => take(...chosen), submit);
    picker.value = "";
  });
  const dialog = openDialog(
    { title: "Open a pattern", name: "import", signal },
    h(
      "p",
      { class: "muted" },
      "RLE, macrocell, MCell, plaintext, Life 1.05 and 1.06, a zip or an apgcode, or a .rule file. You can also paste or drop one straight onto the board.",
    ),
    form(
      () => errors.attempt(openText, submit),
      field("Pattern", text),
      errors.element,
      row(h("label", { class: "button" }, picker, icon("upload"), "Choose a file"), place, submit),
    ),
  );
}
