// The curve of trials: the mean at each number of aliens, with its spread. It is also the slider that picks a point.

import { fill, h, svg } from "../lib/dom.js";
import { brief, counted, exact } from "../lib/format.js";

/** @import { Spread } from "../lib/schemas.js" */

/**
 * @typedef {object} Curve
 * @property {{aliens: number, spread: Spread}[]} points By rising number of aliens.
 * @property {number} [chosen] The aliens of the point that is picked.
 * @property {number[]} [planned] The aliens of all the points, so that the axis does not move as they arrive.
 * @property {{value: number, label: string}} [target] The mean that a search looks for.
 * @property {number} [needed] The aliens that reach it.
 */

/** In pixels, as are the other lengths. */
const MARGIN = { top: 14, right: 28, bottom: 42, left: 62 };
const TICK_SPACING = { x: 64, y: 40 };
/** @type {Record<string, number | undefined>} How many points each key moves by. */
const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };

/**
 * An axis between two round numbers.
 * @param {number[]} values Those that must fit.
 * @param {number} start The pixel of its lowest value.
 * @param {number} end The pixel of its highest.
 * @param {number} spacing The least room between two ticks.
 */
function axis(values, start, end, spacing) {
  const least = values.length ? Math.min(...values) : 0;
  const most = Math.max(least, ...values);
  const roughStep = Math.max((most - least) / Math.max(Math.abs(end - start) / spacing, 2), 1);
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * ([1, 2, 5].find((factor) => power * factor >= roughStep) ?? 10);
  // A value on the lowest tick would lie against the labels.
  const lowest = Math.max(Math.ceil(least / step) - 1, 0) * step;
  const steps = Math.max(Math.ceil((most - lowest) / step), 1);
  return {
    start,
    end,
    ticks: Array.from({ length: steps + 1 }, (_, index) => lowest + index * step),
    at: (/** @type {number} */ value) => start + ((end - start) * (value - lowest)) / (steps * step),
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
  let x = axis([], 0, 1, TICK_SPACING.x);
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
    const { points, target, planned = [] } = curve;
    if (!points.length) return fill(picture);
    const across = [...planned, ...points.map(({ aliens }) => aliens)];
    // A lone point stands in the middle.
    if (new Set(across).size === 1) across.push(0, 2 * Math.max(...across));
    const up = [...points.flatMap(({ spread }) => [spread.min, spread.max]), ...(target ? [target.value] : [])];
    x = axis(across, MARGIN.left, width - MARGIN.right, TICK_SPACING.x);
    const y = axis(up, height - MARGIN.bottom, MARGIN.top, TICK_SPACING.y);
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

/** @type {(x: Axis, y: Axis) => SVGElement[]} */
function grid(x, y) {
  return [
    svg("path", { class: "gridline", d: y.ticks.map((tick) => `M${x.start} ${y.at(tick)}H${x.end}`).join("") }),
    ...y.ticks.map((tick) => svg("text", { class: "end", x: x.start - 8, y: y.at(tick) + 4 }, brief(tick))),
    ...x.ticks.map((tick) => svg("text", { x: x.at(tick), y: y.start + 18 }, brief(tick))),
    svg("text", { x: (x.start + x.end) / 2, y: y.start + 36 }, "Aliens"),
  ];
}

/** @type {(curve: Curve, x: Axis, y: Axis) => SVGElement[]} */
function spreads({ points }, x, y) {
  const line = (/** @type {Exclude<keyof Spread, "sd">} */ name) =>
    points.map(({ aliens, spread }) => `${x.at(aliens)} ${y.at(spread[name])}`);
  /** @type {(name: string, low: Exclude<keyof Spread, "sd">, high: Exclude<keyof Spread, "sd">) => SVGElement} */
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
  // The curve rises, so it leaves this side of the line free.
  const label = svg("text", { class: "answer end", x: x.end, y: level + 16 }, target.label);
  if (needed === undefined) return [svg("path", { class: "target", d: `M${x.start} ${level}H${x.end}` }), label];
  const left = x.at(needed);
  const isNearEnd = left > (x.start + x.end) / 2;
  const place = { x: left + (isNearEnd ? -8 : 8), y: y.start - 6 };
  return [
    svg("path", { class: "target", d: `M${x.start} ${level}H${x.end}M${left} ${level}V${y.start}` }),
    label,
    svg("text", { class: `answer needed ${isNearEnd ? "end" : "start"}`, ...place }, `${exact(needed)} needed`),
  ];
}
