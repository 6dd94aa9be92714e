// Ways to a new pattern: the invitation on an untouched board, the library, and files.

import { json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { textFile } from "../lib/files.js";
import { capitalised } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { coalescedTask } from "../lib/pacing.js";
import { button, errorLine, field, form, openDialog, row } from "../lib/widgets.js";
import { thumbnail } from "./thumbnail.js";

/** @import { BuiltIn } from "../lib/types.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, string | undefined>} */
const KIND_TITLES = {
  gun: "Guns",
  methuselah: "Methuselahs",
  spaceship: "Spaceships",
  oscillator: "Oscillators",
  "still-life": "Still lifes",
  growth: "Endless growth",
};
const FEATURED = ["gosper-gun", "acorn", "simkin-gun"];

/**
 * Fetches the built-in patterns, and retries during an outage.
 * @param {(patterns: BuiltIn[]) => void} show
 * @param {(error: unknown) => void} onError
 * @param {AbortSignal} signal
 */
function withLibrary(show, onError, signal) {
  coalescedTask(async () => show(await json("/patterns", { signal })), { signal, onError })();
}

/**
 * @param {Pick<BuiltIn, "title" | "description" | "rle">} pattern
 * @param {() => unknown} onclick
 */
function card({ title, description, rle }, onclick) {
  const words = h("span", {}, h("strong", {}, title), h("small", {}, description));
  return h("button", { type: "button", class: "pattern", onclick }, thumbnail(rle), words);
}

/**
 * @param {Session} session
 * @param {{errors: ReturnType<typeof errorLine>, startRandom: () => void}} owner
 * @param {AbortSignal} signal
 */
export function invitation(session, { errors, startRandom }, signal) {
  const soup = {
    title: "Random soup",
    description: "Fill the board and see what survives",
    rle: "ob2o2bobo2bo$bo2b2o3b2o$2obo2b2obobo$2bob2o2bo2bo$o2bo2bob3o$b2o2b2o3b2o$obo2bob2obo$bo2b2o2bo2bo$2o2bo2b2ob2o",
  };
  const cards = h("div", { class: "featured" }, card(soup, startRandom));
  const offer = (/** @type {BuiltIn[]} */ patterns) => {
    for (const pattern of FEATURED.flatMap((name) => patterns.find((pattern) => pattern.name === name) ?? [])) {
      cards.append(
        card(pattern, () => errors.attempt(() => session.open(textFile(pattern.name), { start: true }), cards)),
      );
    }
  };
  withLibrary(offer, errors.show, signal);
  return h(
    "div",
    { class: "invitation" },
    h(
      "div",
      {},
      h("h2", {}, "Draw something, and watch it live."),
      h("p", {}, "Drag across the board and press Start, or try one of these."),
    ),
    cards,
  );
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function showLibrary(session, signal) {
  const errors = errorLine();
  const shelves = h("div", { class: "stack" });
  const open = (/** @type {BuiltIn} */ { name }) =>
    errors.attempt(() => session.open(textFile(name), { start: false }), shelves);
  const showPatterns = (/** @type {BuiltIn[]} */ patterns) => {
    const kinds = new Set([...Object.keys(KIND_TITLES), ...patterns.map((pattern) => pattern.kind)]);
    const shelf = (/** @type {string} */ kind) => {
      const cards = patterns
        .filter((pattern) => pattern.kind === kind)
        .map((pattern) => card(pattern, () => open(pattern)));
      return h(
        "section",
        {},
        h("h3", {}, KIND_TITLES[kind] ?? capitalised(kind)),
        h("div", { class: "shelf" }, ...cards),
      );
    };
    fill(shelves, ...[...kinds].map(shelf));
  };
  withLibrary(showPatterns, errors.show, signal);
  openDialog({ title: "Pattern library", name: "library", signal }, errors.element, shelves);
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function showImport(session, signal) {
  const errors = errorLine();
  const text = h("textarea", {
    rows: 8,
    required: true,
    autofocus: true,
    spellcheck: "false",
    placeholder: "x = 3, y = 3\nbo$2bo$3o!",
  });
  const submit = button("Open", { kind: "primary" });
  const open = (/** @type {Blob} */ content) => errors.attempt(() => session.open(content, { start: false }), submit);
  const picker = h("input", { type: "file", class: "unseen" });
  picker.addEventListener("change", async () => {
    if (picker.files?.[0]) await open(picker.files[0]);
    picker.value = "";
  });
  openDialog(
    { title: "Open a pattern", name: "import", signal },
    h(
      "p",
      { class: "muted" },
      "RLE, plaintext, Life 1.05 and 1.06, macrocell or an apgcode. You can also paste or drop one straight onto the board.",
    ),
    form(
      () => open(textFile(text.value)),
      field("Pattern", text),
      errors.element,
      row(h("label", { class: "button" }, picker, icon("upload"), "Choose a file"), submit),
    ),
  );
}
