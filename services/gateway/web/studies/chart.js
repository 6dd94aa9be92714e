// The curve of trials: the mean at each number of aliens, with its spread. It is also the slider that picks a point.

import { fill, h, svg } from "../lib/dom.js";
import { counted, exact, roughly } from "../lib/format.js";

/** @import { Spread } from "../lib/types.js" */

/**
 * @typedef {object} Curve
 * @property {{aliens: number, spread: Spread}[]} points By rising number of aliens.
 * @property {number} [chosen] The aliens of the point that is picked.
 * @property {number} [mostAliens] Of the points still to come, so that the axis does not move as they arrive.
 * @property {{value: number, label: string}} [target] The mean that a search looks for.
 * @property {number} [needed] The aliens that reach it.
 */

/** In pixels, as are the other lengths. */
const MARGIN = { top: 14, right: 28, bottom: 42, left: 58 };
const TICK_SPACING = { x: 64, y: 40 };
/** @type {Record<string, number | undefined>} How many points each key moves by. */
const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };

/**
 * An axis from 0 to a round number.
 * @param {number} most The largest value that must fit.
 * @param {number} from The pixel of 0.
 * @param {number} to The pixel of its end.
 * @param {number} spacing The least room between two ticks.
 */
function axis(most, from, to, spacing) {
  const roughStep = Math.max(most / Math.max(Math.abs(to - from) / spacing, 2), 1);
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * ([1, 2, 5].find((factor) => power * factor >= roughStep) ?? 10);
  const steps = Math.max(Math.ceil(most / step), 1);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, index) => index * step),
    at: (/** @type {number} */ value) => from + ((to - from) * value) / (steps * step),
  };
}

/** @typedef {ReturnType<typeof axis>} Axis */

/**
 * @param {(aliens: number) => void} choose
 * @param {AbortSignal} signal
 */
export function trialsChart(choose, signal) {
  /** @type {Curve} */
  let curve = { points: [] };
  let x = axis(1, 0, 1, TICK_SPACING.x);
  const picture = svg("svg", { "aria-hidden": "true" });

  const onkeydown = (/** @type {Event} */ event) => {
    const step = event instanceof KeyboardEvent && !event.altKey ? KEY_STEPS[event.key] : undefined;
    if (step === undefined) return;
    event.preventDefault();
    const index = curve.points.findIndex(({ aliens }) => aliens === curve.chosen) + step;
    const point = curve.points[index] ?? curve.points.at(step < 0 ? 0 : -1);
    if (point) choose(point.aliens);
  };
  const pickNearest = (/** @type {Event} */ event) => {
    if (!(event instanceof PointerEvent) || event.buttons !== 1) return;
    const left = event.clientX - element.getBoundingClientRect().left;
    const distance = (/** @type {{aliens: number}} */ { aliens }) => Math.abs(x.at(aliens) - left);
    const [nearest] = curve.points.toSorted((one, other) => distance(one) - distance(other));
    if (nearest) choose(nearest.aliens);
  };
  const listeners = { onkeydown, onpointerdown: pickNearest, onpointermove: pickNearest };
  const element = h(
    "div",
    { class: "chart", role: "slider", tabindex: 0, "aria-label": "Aliens on show", ...listeners },
    picture,
  );

  function draw() {
    const { clientWidth: width, clientHeight: height } = element;
    const { points, target, mostAliens = 1 } = curve;
    const highest = Math.max(target?.value ?? 1, ...points.map(({ spread }) => spread.max));
    x = axis(Math.max(mostAliens, points.at(-1)?.aliens ?? 1), MARGIN.left, width - MARGIN.right, TICK_SPACING.x);
    const y = axis(highest, height - MARGIN.bottom, MARGIN.top, TICK_SPACING.y);
    fill(picture, ...grid(x, y), ...spreads(curve, x, y), ...answer(curve, x, y), ...means(curve, x, y));
  }
  const resizing = new ResizeObserver(draw);
  resizing.observe(element);
  signal.addEventListener("abort", () => resizing.disconnect());

  /** @param {Curve} next */
  function show(next) {
    curve = next;
    element.ariaValueMin = `${next.points[0]?.aliens ?? 0}`;
    element.ariaValueMax = `${next.points.at(-1)?.aliens ?? 0}`;
    element.ariaValueNow = `${next.chosen ?? 0}`;
    element.ariaValueText = counted(next.chosen ?? 0, "alien");
    draw();
  }
  return { element, show };
}

/** @param {Axis} axis */
const endOf = ({ ticks, at }) => at(ticks.at(-1) ?? 0);

/** @type {(x: Axis, y: Axis) => SVGElement[]} */
function grid(x, y) {
  return [
    svg("path", { class: "gridline", d: y.ticks.map((tick) => `M${x.at(0)} ${y.at(tick)}H${endOf(x)}`).join("") }),
    ...y.ticks.map((tick) => svg("text", { class: "end", x: x.at(0) - 8, y: y.at(tick) + 4 }, roughly(tick))),
    ...x.ticks.map((tick) => svg("text", { x: x.at(tick), y: y.at(0) + 18 }, roughly(tick))),
    svg("text", { x: (x.at(0) + endOf(x)) / 2, y: y.at(0) + 36 }, "Aliens"),
  ];
}

/** @type {(curve: Curve, x: Axis, y: Axis) => SVGElement[]} */
function spreads({ points }, x, y) {
  if (!points.length) return [];
  const line = (/** @type {keyof Spread} */ name) =>
    points.map(({ aliens, spread }) => `${x.at(aliens)} ${y.at(spread[name])}`);
  /** @type {(name: string, low: keyof Spread, high: keyof Spread) => SVGElement} */
  const band = (name, low, high) =>
    svg("path", {
      // A band through one point has no width, so it is stroked instead.
      class: `${name} ${points.length === 1 ? "alone" : ""}`,
      d: `M${[...line(high), ...line(low).reverse()].join("L")}Z`,
    });
  return [
    band("extremes", "min", "max"),
    band("likely", "p5", "p95"),
    svg("path", { class: "mean", d: `M${line("mean").join("L")}` }),
  ];
}

/** @type {(curve: Curve, x: Axis, y: Axis) => SVGElement[]} */
function means({ points, chosen }, x, y) {
  /** @type {(name: string, radius: number) => (point: Curve["points"][number]) => SVGElement} */
  const dot = (name, r) => (point) =>
    svg("circle", { class: name, cx: x.at(point.aliens), cy: y.at(point.spread.mean), r });
  return [...points.map(dot("point", 3)), ...points.filter(({ aliens }) => aliens === chosen).map(dot("chosen", 6))];
}

/** @type {(curve: Curve, x: Axis, y: Axis) => SVGElement[]} */
function answer({ target, needed }, x, y) {
  if (!target) return [];
  const level = y.at(target.value);
  const label = svg("text", { class: "answer start", x: x.at(0) + 6, y: level - 7 }, target.label);
  if (needed === undefined) return [svg("path", { class: "target", d: `M${x.at(0)} ${level}H${endOf(x)}` }), label];
  const left = x.at(needed);
  const isNearEnd = left > (x.at(0) + endOf(x)) / 2;
  const place = { x: left + (isNearEnd ? -8 : 8), y: y.at(0) - 8 };
  return [
    svg("path", { class: "target", d: `M${x.at(0)} ${level}H${left}V${y.at(0)}` }),
    label,
    svg("text", { class: `answer needed ${isNearEnd ? "end" : "start"}`, ...place }, `${exact(needed)} needed`),
  ];
}
