// The population chart, which is also the slider that goes back to an earlier generation.

import { h, svg } from "../lib/dom.js";
import { brief, exact } from "../lib/format.js";
import { perFrame } from "../lib/pacing.js";

/** @import { Session } from "./session.js" */

/** @typedef {{generation: bigint, population: number}} Sample */

/** Past this, samples are thinned. It is several for each pixel of the chart. */
const MAX_SAMPLES = 2_000;
const MAX_STOPS = 100_000n;

/** @param {Session} session */
export function timeline(session) {
  /** @type {Sample[]} */
  let samples = [];
  const area = svg("path", { class: "area" });
  const curve = svg("path", { class: "curve" });
  const chart = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, area, curve);
  const caption = h("span");
  const slider = h("input", { type: "range", min: 0, "aria-label": "Generation on show" });

  const range = () => {
    const first = BigInt(session.settings.firstGeneration);
    const length = BigInt(session.result.generation) - first;
    return { first, length, stops: length < MAX_STOPS ? length : MAX_STOPS };
  };

  const redraw = perFrame(() => {
    const { first, length } = range();
    const points = length ? withEnds(samples, session) : [];
    const peak = Math.max(1, ...points.map((sample) => sample.population));
    const places = points.map(({ generation, population }) => [
      Number(generation - first) / Number(length),
      1 - (0.95 * population) / peak,
    ]);
    curve.setAttribute("d", length ? `M${places.join("L")}` : "");
    area.setAttribute("d", length ? `M${places[0]?.[0]},1L${places.join("L")}V1Z` : "");
    const highest = Math.max(peak, Number(session.result.stats?.peakPopulation ?? 0));
    caption.textContent = length ? `peak ${brief(highest)} · drag to go back` : "";
  });

  session.onEvent = ({ type, generation, population }) => {
    if (type === "RESET" || type === "RANDOMIZE") samples = [];
    if (generation && population) samples.push({ generation: BigInt(generation), population: Number(population) });
    if (samples.length > MAX_SAMPLES) samples = thinned(samples);
    redraw();
  };
  session.watch(() => {
    const { first, length, stops } = range();
    slider.max = `${stops}`;
    slider.value = `${length && ((session.generation - first) * stops + length - 1n) / length}`;
    slider.disabled = !length;
    slider.ariaValueText = `Generation ${exact(session.generation)}`;
    redraw();
  });
  slider.addEventListener("input", () => {
    const { first, length, stops } = range();
    session.lookAt(first + (BigInt(slider.value) * length) / stops);
  });

  return h(
    "div",
    { class: "timeline" },
    h("p", {}, h("span", {}, "Population over time"), caption),
    h("div", { class: "scrubber" }, chart, slider),
  );
}

/**
 * The samples, between the start of the run and the present, which only the summary has.
 * @param {Sample[]} samples
 * @param {Session} session
 */
function withEnds(samples, { result }) {
  const now = { generation: BigInt(result.generation), population: Number(result.population) };
  const points = [...samples.filter((sample) => sample.generation < now.generation), now];
  if (!result.stats) return points;
  const generation = now.generation - BigInt(result.stats.generations);
  const start = { generation, population: Number(result.stats.initialPopulation) };
  return points.every((sample) => sample.generation > generation) ? [start, ...points] : points;
}

/**
 * About half as many, evenly spread, so that early generations keep as much detail as late ones.
 * @param {Sample[]} samples
 */
function thinned(samples) {
  const first = samples[0]?.generation ?? 0n;
  const spacing = ((samples.at(-1)?.generation ?? 0n) - first) / BigInt(MAX_SAMPLES / 2) + 1n;
  return [...new Map(samples.map((sample) => [(sample.generation - first) / spacing, sample])).values()];
}
