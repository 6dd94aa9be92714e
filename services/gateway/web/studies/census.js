// One census: its objects, and the soups that are worth a look.

import { file, json } from "../lib/api.js";
import { fill, h, prefersReducedMotion, refill, whenChanged } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { openCreatedGame } from "../lib/game.js";
import { figure, panel } from "../lib/widgets.js";
import { RULES } from "./forms.js";
import { objectGallery } from "./gallery.js";
import { followStudy } from "./progress.js";

/** @import { Route, WholeCensus } from "../lib/types.js" */

/** A soup lives for hundreds of generations, so it is played faster than other patterns. */
const SOUP_INTERVAL_MS = 20;

/** @typedef {(index: number, control: HTMLElement) => unknown} OpenSoup */

/**
 * @param {string} id
 * @param {Route} route
 */
export function showCensus(id, route) {
  /** @type {WholeCensus["settings"] | undefined} */
  let settings;
  const openInLife = async (/** @type {number} */ index) => {
    const { seed, rule, symmetry } = settings ?? {};
    const body = await file("/soups", { query: { seed, index, rule, symmetry } });
    const name = `Soup ${exact(index)} of a census`;
    const query = { name, intervalMs: SOUP_INTERVAL_MS, generations: 0, start: !prefersReducedMotion() };
    openCreatedGame(await json("/life", { query, body }));
  };
  /** @type {OpenSoup} */
  const openSoup = (index, control) => study.errors.attempt(() => openInLife(index), control);

  const objects = figure("Objects");
  const kinds = figure("Kinds");
  const gallery = objectGallery(route, openSoup, (error) => study.errors.show(error));
  const longest = soupList("Longest-lived soups", openSoup);
  const unsettled = soupList("Unsettled soups", openSoup);

  const study = followStudy(id, route, {
    game: "census",
    plays: "Soups",
    csv: { label: "CSV", path: `/census/${id}/objects` },
    figures: [objects.element, kinds.element],
    describe,
    onSummary: (/** @type {WholeCensus} */ summary) => {
      const { result } = summary;
      const settled = result.done - result.unsettledTotal;
      settings = summary.settings;
      objects.set(result.totalObjects, settled ? `${(result.totalObjects / settled).toFixed(1)} a soup` : "");
      kinds.set(result.objects.length, result.unlistedObjects ? "and more, not listed" : "");
      gallery.show(summary);
      longest.show({
        soups: result.longest.map(({ index, lifespan }) => ({ index, remark: counted(lifespan, "generation") })),
        note: result.longest.length ? "" : "No soup has settled.",
      });
      unsettled.show({
        soups: result.unsettled.map(({ index, kind }) => ({
          index,
          remark: kind === "linear-growth" ? "Grows for ever" : "Outlasted its budget",
        })),
        note: describeUnsettled(summary),
      });
    },
  });
  return {
    stage: [...study.heading, ...gallery.elements],
    aside: [longest.element, unsettled.element, study.chainLink],
  };
}

/** @param {WholeCensus} summary */
function describe({ settings: { rule, symmetry, seed, first } }) {
  const name = Object.entries(RULES).find(([known]) => known === rule)?.[1];
  const details = [
    name ? [rule] : [],
    `Symmetry ${symmetry}`,
    `Seed ${seed}`,
    first ? `From soup ${exact(first)}` : [],
  ];
  return { title: `Census of ${name ?? rule}`, details: details.flat() };
}

/** @param {WholeCensus} summary */
function describeUnsettled({ result: { done, unsettled, unsettledTotal } }) {
  if (!unsettledTotal) return done ? "Every soup has settled." : "None yet.";
  const listed = unsettled.length < unsettledTotal ? ` These are the first ${exact(unsettled.length)}.` : "";
  return `${exact(unsettledTotal)} of ${counted(done, "soup")} did not settle, and so add no objects.${listed}`;
}

/**
 * @param {string} title
 * @param {OpenSoup} openSoup
 */
function soupList(title, openSoup) {
  const list = h("ol", { class: "picks" });
  const words = h("p", { class: "muted" });
  const show = whenChanged(
    (/** @type {{soups: {index: number, remark: string}[], note: string}} */ { soups, note }) => {
      const items = soups.map(({ index, remark }) => {
        /** @type {HTMLElement} */
        const open = h(
          "button",
          { type: "button", title: "Open it in Life", "data-key": index, onclick: () => openSoup(index, open) },
          h("strong", {}, `Soup ${exact(index)}`),
          h("span", {}, remark),
        );
        return h("li", {}, open);
      });
      refill(list, ...items);
      fill(words, note);
    },
  );
  return { element: panel(title, words, list), show };
}
