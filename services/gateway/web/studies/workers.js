// The workers of a study. Their shares of the work come from its events, and its summary says which are still at it.

import { fill, h, whenChanged } from "../lib/dom.js";
import { counted, percent } from "../lib/format.js";
import { perFrame } from "../lib/pacing.js";

/** @import { StudyEvent, StudySummary } from "../lib/types.js" */

export function workerList() {
  /** @type {Map<string, number>} */
  const playsOf = new Map();
  /** @type {string[] | undefined} Undefined unless the study is running. */
  let working;
  const element = h("ul", { class: "workers", "aria-label": "Workers, with their shares of the work" });

  const show = whenChanged((/** @type {{name: string, share: string, state: string}[]} */ workers) => {
    const items = workers.map(({ name, share, state }) =>
      h("li", { class: state }, h("code", {}, name), h("b", {}, share), state === "gone" && h("small", {}, "silent")),
    );
    const count = workers.filter(({ state }) => state !== "gone").length;
    fill(element, count > 0 && h("li", { class: "count" }, counted(count, "worker")), ...items);
  });
  const redraw = perFrame(() => {
    const total = [...playsOf.values()].reduce((sum, plays) => sum + plays, 0);
    const stateOf = (/** @type {string} */ name) => (!working ? "" : working.includes(name) ? "working" : "gone");
    show([...playsOf].map(([name, plays]) => ({ name, share: percent(plays / total), state: stateOf(name) })));
  });
  return {
    element,
    /** @param {StudyEvent} event */
    count({ shards = [] }) {
      for (const { worker, plays } of shards) playsOf.set(worker, (playsOf.get(worker) ?? 0) + plays);
      redraw();
    },
    /** @param {StudySummary} summary */
    update({ status, progress }) {
      working = status === "running" ? (progress?.workers ?? []).map(({ name }) => name) : undefined;
      redraw();
    },
  };
}
