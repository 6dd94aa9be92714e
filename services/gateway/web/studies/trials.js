// One study of trials: its curve, and its map. Both show the point that is picked, and a table has them all.

import { fill, h } from "../lib/dom.js";
import { brief, counted, exact, percent } from "../lib/format.js";
import { figure, panel, select, warningList } from "../lib/widgets.js";
import { trialsChart } from "./chart.js";
import { oddsMap } from "./odds.js";
import { followStudy } from "./progress.js";

/** @import { TrialPoint } from "../lib/schemas.js" */
/** @import { Measure, Route, WholeTrials } from "../lib/types.js" */

const ALIGNED = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });
/** @type {Record<Measure, string>} */
const MEASURES = {
  destroyed: "Cities destroyed",
  survivors: "Aliens left",
  trapped: "Aliens trapped",
  rounds: "Rounds played",
};

/**
 * @param {string} id
 * @param {Route} route
 */
export function showTrials(id, route) {
  const { signal } = route;
  /** @type {WholeTrials | undefined} */
  let summary;
  /** @type {number | undefined} The aliens of the point that the person has picked. */
  let picked;
  const pick = (/** @type {number} */ aliens) => {
    picked = aliens;
    draw();
  };

  const cities = figure("Cities");
  const answer = figure("Aliens needed");
  const points = figure("Points");
  const warnings = warningList();
  const measures = select(MEASURES);
  measures.ariaLabel = "Measure";
  measures.addEventListener("change", draw);
  const chart = trialsChart(pick, signal);
  const readout = h("p", { class: "reading" });
  const map = oddsMap(id, (error) => study.errors.show(error), signal);
  const table = h("table", { class: "points" });

  function draw() {
    if (!summary) return;
    const { settings, result } = summary;
    const measure = /** @type {Measure} */ (measures.value);
    const chosen = result.points.find(({ aliens }) => aliens === picked) ?? mainPoint(summary);
    const share = measure === "destroyed" ? settings.destroy : undefined;
    chart.show({
      points: result.points.map((point) => ({ aliens: point.aliens, spread: point[measure] })),
      chosen: chosen?.aliens,
      planned: settings.aliens,
      target: share ? { value: targetOf(summary), label: `${share} of the map` } : undefined,
      needed: result.needed ?? undefined,
    });
    fill(readout, ...describePoint(chosen, measure, summary));
    const rows = result.points.map((point) => tableRow(point, measure, point === chosen, pick));
    const headings = ["Aliens", "Mean", "SD", "5% to 95%"].map((name) => h("th", { scope: "col" }, name));
    fill(table, h("thead", {}, h("tr", {}, ...headings)), h("tbody", {}, ...rows));
    tablePanel.querySelector("h2")?.replaceChildren(MEASURES[measure]);
    map.show(settings.cities, chosen);
  }

  const study = followStudy(id, route, {
    game: "trials",
    plays: "Trials",
    csv: { label: "Cities as CSV", path: `/trials/${id}/cities`, query: { format: "csv" } },
    figures: [answer.element, points.element, cities.element],
    describe,
    onSummary: (/** @type {WholeTrials} */ latest) => {
      const { settings, result } = latest;
      summary = latest;
      cities.set(settings.cities);
      points.set(result.points.length, settings.aliens && `of ${settings.aliens.length}`);
      answer.set(result.needed, describeNeeded(latest));
      (settings.destroy ? points : answer).element.remove();
      const reach = result.outOfReach ? [`No number of aliens that was tried destroys ${settings.destroy} of it.`] : [];
      warnings.show([...settings.warnings, ...reach]);
      draw();
    },
  });

  const bands = h(
    "ul",
    { class: "legend" },
    h("li", { class: "mean" }, "Mean"),
    h("li", { class: "likely" }, "9 in 10"),
    h("li", { class: "extremes" }, "All"),
  );
  const curve = h("section", { "aria-label": "Curve" }, h("header", {}, measures, bands), chart.element, readout);
  const tablePanel = panel(MEASURES.destroyed, table);
  return {
    stage: [...study.heading, warnings.element, h("div", { class: "findings" }, curve, map.element)],
    aside: [tablePanel, map.extremes, study.chainLink],
  };
}

/** @param {WholeTrials} summary */
function describe({ settings: { destroy, trials, rules, fightAt, seed } }) {
  return {
    title: destroy ? `How many aliens destroy ${destroy}?` : "Invasion trials",
    details: [`${counted(trials, "trial")} at each point`, `Rules ${rules}`, `${fightAt} to a fight`, `Seed ${seed}`],
  };
}

/**
 * The cities that a search wants destroyed. The API writes its share as a percentage.
 * @param {WholeTrials} summary
 */
const targetOf = ({ settings }) => (settings.cities * Number.parseFloat(settings.destroy ?? "")) / 100;

/**
 * The point on show until another is picked: a search's best so far, or else the latest.
 * @param {WholeTrials} summary
 */
function mainPoint(summary) {
  const { points, needed } = summary.result;
  if (!summary.settings.destroy) return points.at(-1);
  const miss = (/** @type {TrialPoint} */ { aliens, destroyed }) =>
    Math.abs(typeof needed === "number" ? aliens - needed : destroyed.mean - targetOf(summary));
  return points.toSorted((one, other) => miss(one) - miss(other))[0];
}

/** @param {WholeTrials} summary */
function describeNeeded({ status, result: { needed, neededBetween, outOfReach } }) {
  if (outOfReach) return "out of reach";
  if (typeof needed !== "number") return status === "running" ? "searching…" : "not found";
  const [least, most] = neededBetween ?? [needed, needed];
  return least === most ? "" : `${brief(least)} to ${brief(most)}, by chance`;
}

/** @param {number} value */
const tenths = (value) => exact(Math.round(value * 10) / 10);

/** @type {(point: TrialPoint | undefined, measure: Measure, summary: WholeTrials) => (Node | string)[]} */
function describePoint(point, measure, { status, settings }) {
  if (!point) return [status === "running" ? "The first trials are being played…" : "No trial was played."];
  const { mean, p5, p95 } = point[measure];
  const share = measure === "destroyed" ? ` (${percent(mean / settings.cities)})` : "";
  return [
    h("strong", {}, `With ${counted(point.aliens, "alien")}: `),
    `${tenths(mean)} ${MEASURES[measure].toLowerCase()} on average${share}, over ${counted(point.trials, "trial")}. `,
    `Nine in ten gave ${tenths(p5)} to ${tenths(p95)}.`,
  ];
}

/** @type {(point: TrialPoint, measure: Measure, isChosen: boolean, pick: (aliens: number) => void) => HTMLElement} */
function tableRow(point, measure, isChosen, pick) {
  const { mean, sd, p5, p95 } = point[measure];
  // A single trial has no spread.
  const cells = [
    ALIGNED.format(mean),
    sd === null ? "–" : ALIGNED.format(sd),
    `${exact(Math.round(p5))}–${exact(Math.round(p95))}`,
  ];
  // By keyboard, a point is picked on the chart.
  return h(
    "tr",
    { "aria-current": isChosen && "true", onpointerup: () => pick(point.aliens) },
    h("th", { scope: "row" }, exact(point.aliens)),
    ...cells.map((text) => h("td", {}, text)),
  );
}
