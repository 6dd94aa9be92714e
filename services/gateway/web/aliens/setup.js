// The form that starts an invasion: a map that is generated, pasted or uploaded, and the settings.

import { file, json } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { textFile } from "../lib/files.js";
import { ungrouped } from "../lib/format.js";
import { openCreatedGame } from "../lib/game.js";
import { button, errorLine, field, form, row, segmented, select, wholeNumber } from "../lib/widgets.js";

/** @typedef {"generate" | "paste" | "upload"} Source */

const EXAMPLE = "Foo north=Bar west=Baz\nBar south=Foo\nBaz east=Foo";

export function setupForm() {
  const errors = errorLine();
  const side = wholeNumber("20");
  const missing = h("input", { type: "number", min: 0, max: 100, value: 10 });
  const text = h("textarea", { rows: 5, spellcheck: "false", placeholder: EXAMPLE });
  const picker = h("input", { type: "file" });
  const aliens = wholeNumber("100");
  const rules = select({ 1: "1: aliens move one by one", 2: "2: all move at once" });
  const seed = wholeNumber("", "Random");
  const fightAt = wholeNumber("", "2");
  const maxMoves = wholeNumber("", "10,000");
  const submit = button("Invade", { icon: "aliens", kind: "primary" });
  aliens.required = true;
  side.required = true;
  rules.addEventListener("change", () => {
    fightAt.placeholder = rules.value === "1" ? "2" : "3";
  });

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
  /** @type {{value: Source, label: string}[]} */
  const choices = [
    { value: "generate", label: "Generate" },
    { value: "paste", label: "Paste" },
    { value: "upload", label: "Upload" },
  ];
  const sources = segmented("Map", choices, source, selectSource);
  selectSource(source);

  const typed = (/** @type {HTMLInputElement} */ input) => ungrouped(input.value) || undefined;
  const map = async () => {
    if (source === "paste") return textFile(text.value);
    if (source === "upload") return picker.files?.[0] ?? new Blob();
    return file("/maps", { body: { side: typed(side), missing: Number(missing.value) / 100, seed: typed(seed) } });
  };
  const invade = async () => {
    const query = {
      aliens: typed(aliens),
      rules: rules.value,
      seed: typed(seed),
      fightAt: typed(fightAt),
      maxMoves: typed(maxMoves),
    };
    openCreatedGame(await json("/aliens", { query, body: await map() }));
  };
  const more = h(
    "details",
    {},
    h("summary", {}, "More settings"),
    row(field("Aliens to a fight", fightAt), field("Most rounds", maxMoves)),
  );
  const setup = form(
    () => errors.attempt(invade, submit),
    sources,
    ...Object.values(pages),
    row(field("Aliens", aliens), field("Seed", seed)),
    field("Rules", rules),
    more,
    submit,
    errors.element,
  );

  /**
   * Puts a dropped or pasted map in the form.
   * @param {Blob} content
   */
  async function offer(content) {
    if (content instanceof File) {
      const transfer = new DataTransfer();
      transfer.items.add(content);
      picker.files = transfer.files;
    } else text.value = await content.text();
    const index = choices.findIndex(({ value }) => value === (content instanceof File ? "upload" : "paste"));
    sources.querySelectorAll("input")[index]?.click();
    setup.closest("details")?.setAttribute("open", "");
    submit.focus();
  }
  return { element: setup, offer, submit: () => setup.requestSubmit() };
}
