// What stands where a study will be: the two kinds, each a click away.

import { h, svg } from "../lib/dom.js";
import { button } from "../lib/widgets.js";
import { thumbnail } from "../life/thumbnail.js";

/** A block, a beehive, a glider, a loaf and a spaceship. */
const OBJECTS = ["2o$2o", "b2o$o2bo$b2o", "bo$2bo$3o", "b2o$o2bo$bobo$2bo", "bo2bo$o$o3bo$4o"];

/** @param {{census: () => void, trials: () => void}} start */
export function welcome(start) {
  return h(
    "div",
    { class: "welcome" },
    h("h1", {}, "One question, every worker."),
    h("p", {}, "A study plays thousands of games to get one answer. Each worker that you add brings it sooner."),
    h(
      "div",
      { class: "questions" },
      h(
        "section",
        { class: "of-census" },
        h("div", { class: "illustration" }, ...OBJECTS.map(thumbnail)),
        h("h2", {}, "What does a rule produce?"),
        h("p", {}, "Run random soups until they settle, and count the objects that they leave."),
        button("Start a census", { icon: "play", kind: "primary", onClick: start.census }),
      ),
      h(
        "section",
        { class: "of-trials" },
        h("div", { class: "illustration" }, curveSketch()),
        h("h2", {}, "How many aliens does it take?"),
        h("p", {}, "Invade one map again and again, and see how much of it falls, and where."),
        button("Start trials", { icon: "play", kind: "primary", onClick: start.trials }),
      ),
    ),
  );
}

function curveSketch() {
  return svg(
    "svg",
    { class: "chart", viewBox: "0 0 280 80", "aria-hidden": "true" },
    svg("path", { class: "likely", d: "M4 75C70 30 150 6 276 2V14C150 24 70 52 4 77Z" }),
    svg("path", { class: "mean", d: "M4 76C70 41 150 15 276 8" }),
    svg("path", { class: "target", d: "M4 32H117.5V78" }),
    svg("circle", { class: "chosen", cx: 117.5, cy: 31.5, r: 5 }),
  );
}
