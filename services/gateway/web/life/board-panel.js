// The rule and the grid. A change takes effect at once, so what is shown is what runs, and Undo takes it back.

import { json, readCount } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { coalescedTask } from "../lib/pacing.js";
import { codeBox, errorLine, field, panel, row, select } from "../lib/widgets.js";
import { gridSuffix, onGrid, ownRule, withoutGrid } from "./rules.js";

/** @import { GridKind, NamedRule } from "../lib/schemas.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<GridKind, string>} */
const EDGES = {
  plane: "Dead edges",
  torus: "Wrap around",
  unbounded: "Unbounded",
  kleinBottle: "Klein bottle",
  crossSurface: "Cross-surface",
  sphere: "Sphere",
};
/** @type {Record<GridKind, (width: bigint, height: bigint) => string>} In Golly's notation. */
const SUFFIXES = {
  plane: (width, height) => `:P${width},${height}`,
  torus: (width, height) => `:T${width},${height}`,
  unbounded: () => "",
  kleinBottle: (width, height) => `:K${width}*,${height}`,
  crossSurface: (width, height) => `:C${width},${height}`,
  sphere: (width) => `:S${width}`,
};
const OTHER = "";
const FROM_FILE = "@RULE";

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function boardPanel(session, signal) {
  /** @type {NamedRule[]} */
  let namedRules = [];
  const errors = errorLine();
  const edges = select(EDGES);
  const width = codeBox("160");
  const height = codeBox("90");
  const notation = codeBox("");
  const named = select({ [OTHER]: "…" });
  const picker = h("input", { type: "file", accept: ".rule", hidden: true, "aria-label": "A .rule file" });
  const density = h("input", { type: "range", min: 1, max: 99, value: 30 });
  const densityField = field("Randomize fills", density, "30%");
  density.addEventListener("input", () => densityField.querySelector("small")?.replaceChildren(` ${density.value}%`));

  function showName() {
    const known = namedRules.find(({ rule }) => withoutGrid(rule) === withoutGrid(session.settings.rule));
    named.value = known?.name ?? OTHER;
    named.title = known?.description ?? "";
  }

  function showRule() {
    notation.value = withoutGrid(session.settings.rule);
    showName();
  }

  function showGrid() {
    const { grid } = session.settings;
    edges.value = grid.kind;
    width.disabled = grid.kind === "unbounded";
    height.disabled = grid.kind === "unbounded" || grid.kind === "sphere";
    if (grid.kind === "unbounded") return;
    // One that has the focus may be in the middle of being typed in.
    if (document.activeElement !== width) width.value = grid.width;
    if (document.activeElement !== height) height.value = grid.height;
  }

  /** @param {() => Promise<string>} wholeRule */
  async function apply(wholeRule) {
    try {
      await session.change(async () => ({ rule: await wholeRule() }));
    } finally {
      showRule();
      showGrid();
    }
  }

  /** @param {string} rule With a grid of its own, or to go on the present one. */
  const changeRule = (rule) =>
    apply(async () => (rule.includes(":") ? rule : rule + gridSuffix(session.settings.rule)));

  /** @param {string} text */
  const useRuleFile = (text) => apply(async () => onGrid(text, gridSuffix(session.settings.rule)));

  async function changeGrid() {
    const suffix = SUFFIXES[/** @type {GridKind} */ (edges.value)];
    const typed = [width.value, height.value];
    await apply(async () => {
      const [across = 0n, down = 0n] = await Promise.all(typed.map(readCount));
      return onGrid(await ownRule(session), suffix(across, down));
    });
  }

  edges.addEventListener("change", () => errors.attempt(changeGrid));
  for (const box of [width, height, notation]) {
    const change = box === notation ? () => changeRule(notation.value.trim()) : changeGrid;
    box.addEventListener("change", () => errors.attempt(change));
    // Leaving the box applies it, lets it show the server's reading, and frees Space to start the game.
    box.addEventListener("keydown", ({ key }) => key === "Enter" && box.blur());
  }
  named.addEventListener("change", () => {
    const chosen = named.value;
    const known = namedRules.find(({ name }) => name === chosen);
    if (known) return errors.attempt(() => changeRule(known.rule));
    showName();
    return chosen === FROM_FILE ? picker.click() : notation.select();
  });
  picker.addEventListener("change", async () => {
    const chosen = picker.files?.[0];
    if (chosen) await errors.attempt(async () => useRuleFile((await chosen.text()).trimStart()));
    picker.value = "";
  });

  const followRule = whenChanged(showRule);
  const followGrid = whenChanged(showGrid);
  session.watch(() => {
    followRule(withoutGrid(session.settings.rule));
    followGrid(session.settings.grid);
  });

  const listRules = async () => {
    namedRules = await json("/rules", { signal });
    const others = [h("option", { value: OTHER }, "Other"), h("option", { value: FROM_FILE }, "From a .rule file…")];
    fill(named, ...familyGroups(namedRules), ...others);
    showName();
  };
  coalescedTask(listRules, { signal, onError: errors.show })();

  const element = panel(
    "Board",
    row(field("Rule", named), field("Notation", notation)),
    h("div", { class: "grid-fields" }, field("Edges", edges), field("Width", width), field("Height", height)),
    errors.element,
    densityField,
    picker,
  );
  return { element, useRuleFile, density: () => density.valueAsNumber / 100 };
}

/** @param {NamedRule[]} rules */
function familyGroups(rules) {
  const families = new Set(rules.map(({ family }) => family));
  return [...families].map((family) => {
    const members = rules.filter((rule) => rule.family === family);
    const options = members.map(({ name, description }) => h("option", { value: name, title: description }, name));
    return h("optgroup", { label: capitalised(family) }, ...options);
  });
}
