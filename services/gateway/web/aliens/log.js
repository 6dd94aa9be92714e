// The fight log, newest first.

import { fill, h } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { button } from "../lib/widgets.js";

/** @import { Fight } from "../lib/schemas.js" */

const PAGE = 50;
const MAX_NAMED_ALIENS = 6;
const LIST = new Intl.ListFormat("en-GB");

/** @param {number} round */
export function describeRound(round) {
  if (round < 0) return "Before the landing";
  return round ? `Round ${exact(round)}` : "Landing";
}

/** @param {Fight} fight */
export function describeFight({ aliens }) {
  const who =
    aliens.length > MAX_NAMED_ALIENS ? counted(aliens.length, "alien") : `aliens ${LIST.format(aliens.map(String))}`;
  return `destroyed by ${who}`;
}

/** @param {(city: string) => void} visit */
export function fightLog(visit) {
  /** @type {Fight[]} */
  let fights = [];
  let length = 0;
  let maxShown = PAGE;
  const list = h("ol", { class: "fights" });
  const none = h("p", { class: "muted" }, "No city has fallen yet.");
  const older = button("Show older", {
    onClick: () => {
      maxShown += 4 * PAGE;
      render();
    },
  });
  /** @type {WeakMap<Fight, HTMLElement>} */
  const entries = new WeakMap();

  /** @param {Fight} fight */
  function entry(fight) {
    const made =
      entries.get(fight) ??
      h(
        "li",
        {},
        h(
          "button",
          { type: "button", title: "Show on the map", onclick: () => visit(fight.city) },
          h("strong", {}, fight.city),
          h("small", {}, describeRound(fight.round)),
          h("span", {}, describeFight(fight)),
        ),
      );
    entries.set(fight, made);
    return made;
  }

  function render() {
    fill(
      list,
      ...fights
        .slice(Math.max(length - maxShown, 0), length)
        .reverse()
        .map(entry),
    );
    none.hidden = length > 0;
    older.hidden = length <= maxShown;
  }
  render();

  return {
    element: h(
      "section",
      { class: "panel stack log" },
      h("h2", {}, "Fights"),
      h("div", { class: "scroll" }, none, list, older),
    ),
    /**
     * @param {Fight[]} all
     * @param {number} count How many of them have happened.
     */
    show(all, count) {
      if (count === length) return;
      fights = all;
      length = count;
      render();
    },
  };
}
