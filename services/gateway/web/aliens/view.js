// The alien invasion: the replay of one, beside the form that starts another.

import { h, svg } from "../lib/dom.js";
import { acceptFiles } from "../lib/files.js";
import { button, panel } from "../lib/widgets.js";
import { replay } from "./replay.js";
import { setupForm } from "./setup.js";

/** @import { Route } from "../lib/types.js" */

/** Cities, aliens and ruins, for the picture that stands where a map will be. */
const SKETCH = ["ooooaoooo", "oaoxooxoo", "oooooaooa", "ooxoooooo"];

/** @type {ReturnType<typeof setupForm> | undefined} Made once, so that a map stays in it for the next invasion. */
let setup;

/** @param {Route} route */
export function showAliens(route) {
  setup ??= setupForm();
  const { element: form, offer, submit } = setup;
  const shown = route.id ? replay(route.id, route) : undefined;
  const settings = shown
    ? [h("details", { class: "panel" }, h("summary", {}, h("h2", {}, "New invasion")), form), ...shown.aside]
    : [panel("New invasion", form)];
  const stage = h("section", { class: "stage card" }, ...(shown?.stage ?? [welcome(submit)]));
  acceptFiles(stage, offer, route.signal);
  return h(
    "div",
    { class: "workbench aliens" },
    stage,
    h("aside", { class: "card", "aria-label": "Settings" }, ...settings),
  );
}

/** @param {() => void} invade */
function welcome(invade) {
  return h(
    "div",
    { class: "welcome" },
    h("h1", {}, "The aliens are about to land."),
    h("p", {}, "They wander from city to city. Where they meet they fight, and the city falls with all its roads."),
    button("Start the invasion", { icon: "play", kind: "primary", onClick: invade }),
    sketch(),
  );
}

function sketch() {
  const spots = SKETCH.flatMap((letters, y) => [...letters].map((letter, x) => ({ letter, x, y })));
  const stands = (/** @type {number} */ x, /** @type {number} */ y) => ["o", "a"].includes(SKETCH[y]?.[x] ?? "");
  const roads = spots
    .filter(({ x, y }) => stands(x, y))
    .flatMap(({ x, y }) => [stands(x + 1, y) ? `M${x} ${y}h1` : [], stands(x, y + 1) ? `M${x} ${y}v1` : []].flat());
  const marks = spots.map(({ letter, x, y }) => {
    const transform = `translate(${x} ${y})`;
    if (letter === "x") return svg("path", { class: "ruin", transform, d: "M-.12-.12l.24.24m0-.24l-.24.24" });
    if (letter === "o") return svg("circle", { class: "city", transform, r: 0.14 });
    const eyes = [-1, 1].map((side) =>
      svg("ellipse", { rx: 0.085, ry: 0.048, transform: `translate(${side * 0.105}) rotate(${side * -34})` }),
    );
    return svg("g", { class: "alien", transform }, svg("circle", { r: 0.25 }), ...eyes);
  });
  return svg(
    "svg",
    { class: "sketch", viewBox: "-0.5 -0.5 9 4", "aria-hidden": "true" },
    svg("path", { class: "road", d: roads.join("") }),
    ...marks,
  );
}
