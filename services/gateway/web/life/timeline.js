// The population chart, which is also the slider that goes back to an earlier generation.

import { h, svg } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { perFrame } from "../lib/pacing.js";
import { PopulationCurve } from "./populations.js";

/** @import { Session } from "./session.js" */

const MAX_STOPS = 100_000n;

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function timeline(session, signal) {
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
    const points = length ? populations.samples : [];
    const peak = Math.max(1, ...points.map((sample) => sample.population));
    const places = points.map(({ generation, population }) => [
      Number(generation - first) / Number(length),
      1 - (0.95 * population) / peak,
    ]);
    curve.setAttribute("d", length ? `M${places.join("L")}` : "");
    area.setAttribute("d", length ? `M${places[0]?.[0]},1L${places.join("L")}V1Z` : "");
    const { stats, peakBeforeJump, population } = session.result;
    // The chart's own figure is rounded if it is huge.
    const charted = Number.isSafeInteger(peak) && points.some((sample) => sample.population) ? peak : 0;
    const peaks = [charted, population, stats?.peakPopulation ?? 0, peakBeforeJump ?? 0].map(BigInt);
    const highest = peaks.reduce((one, other) => (one > other ? one : other));
    const label = populations.isWhole ? "peak" : "highest seen";
    caption.textContent = length ? `${label} ${exact(highest)} · drag to go back` : "";
  });

  const populations = new PopulationCurve(session, redraw, signal);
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
