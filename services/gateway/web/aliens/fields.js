// The fields that an invasion and trials share: a map that is generated, pasted or uploaded, and the rules.

import { file } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { textFile } from "../lib/files.js";
import { chooseFile } from "../lib/remembered-form.js";
import { codeBox, field, row, segmented, select, typedIn } from "../lib/widgets.js";

/** @typedef {"generate" | "paste" | "upload"} Source */

const EXAMPLE = "Foo north=Bar west=Baz\nBar south=Foo\nBaz east=Foo";
/** @type {{value: Source, label: string}[]} */
const SOURCES = [
  { value: "generate", label: "Generate" },
  { value: "paste", label: "Paste" },
  { value: "upload", label: "Upload" },
];

export function mapFields() {
  const side = codeBox("20");
  const missing = h("input", { type: "number", min: 0, max: 100, value: 10 });
  const text = h("textarea", { rows: 5, spellcheck: "false", placeholder: EXAMPLE });
  const picker = h("input", { type: "file" });
  side.required = true;

  /** @type {Source} */
  let source = "generate";
  const pages = {
    generate: h("fieldset", {}, row(field("Cities a side", side), field("Roads left out", missing, "%"))),
    paste: h("fieldset", {}, field("Map text", text, "a city on each line")),
    upload: h("fieldset", {}, field("Map file", picker, "or drop it on the page")),
  };
  const selectSource = (/** @type {Source} */ chosen) => {
    source = chosen;
    for (const [name, page] of Object.entries(pages)) {
      page.hidden = name !== source;
      page.disabled = name !== source;
    }
  };
  const sources = segmented("Map", SOURCES, source, selectSource);
  selectSource(source);

  return {
    elements: [sources, ...Object.values(pages)],
    /** @param {string | undefined} seed For a map that is generated. */
    async read(seed) {
      if (source === "paste") return textFile(text.value);
      if (source === "upload") return picker.files?.[0] ?? new Blob();
      return file("/maps", { body: { side: typedIn(side), missing: Number(missing.value) / 100, seed } });
    },
    /**
     * Puts a dropped or pasted map in the fields, and the focus on the button that submits them.
     * @param {Blob} content
     */
    async offer(content) {
      const isFile = content instanceof File;
      if (isFile) chooseFile(picker, content);
      else text.value = await content.text();
      const filled = isFile ? picker : text;
      filled.dispatchEvent(new Event("change", { bubbles: true }));
      const index = SOURCES.findIndex(({ value }) => value === (isFile ? "upload" : "paste"));
      sources.querySelectorAll("input")[index]?.click();
      sources.closest("details")?.setAttribute("open", "");
      picker.form?.querySelector("button")?.focus();
    },
  };
}

export function ruleFields() {
  const rules = select({ 1: "1: aliens move one by one", 2: "2: all move at once" });
  const fightAt = codeBox("", "2");
  const maxMoves = codeBox("", "10,000");
  rules.addEventListener("change", () => {
    fightAt.placeholder = rules.value === "1" ? "2" : "3";
  });
  const more = h(
    "details",
    {},
    h("summary", {}, "More settings"),
    row(field("Aliens to a fight", fightAt), field("Most rounds", maxMoves)),
  );
  return {
    elements: [field("Rules", rules), more],
    read: () => ({ rules: rules.value, fightAt: typedIn(fightAt), maxMoves: typedIn(maxMoves) }),
  };
}
