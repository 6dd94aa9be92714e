// The services and their queues as a live diagram. Boxes are kept from one poll to the next, and so keep the focus.

import { fill, h, svg, whenChanged } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { statusPill } from "../lib/game.js";
import { serviceBadge, serviceJob } from "../lib/services.js";
import { bandsOf, linksOf, queueKey } from "./plan.js";
import { queueButton } from "./queues.js";
import { replicasOf, stateOf } from "./state.js";
import { across, down } from "./wires.js";

/** @import { QueueDepth, System } from "../lib/schemas.js" */
/** @import { Band, Link } from "./plan.js" */

/** Half the distance, in pixels, between the wires of two boxes that are joined both ways. */
const PAIR_SHIFT = 5;

/** @param {AbortSignal} signal */
export function systemDiagram(signal) {
  /** @type {Map<string, {element: HTMLElement, update: (system: System) => void}>} By key. */
  let boxes = new Map();
  /** @type {(Link & {path: SVGElement})[]} */
  let wires = [];
  /** @type {Map<string, QueueDepth>} By name. */
  let queues = new Map();

  const paths = svg("g");
  const canvas = svg("svg", { class: "wires", "aria-hidden": "true" }, arrowhead(), paths);
  const element = h("section", { class: "diagram", "aria-label": "Services and queues" });
  const boxOf = (/** @type {string} */ key) => boxes.get(key)?.element;

  /** @param {string} key */
  function newBox(key) {
    const queue = queues.get(key.slice(queueKey("").length));
    const box = queue && queueKey(queue.name) === key ? queueBox(queue) : serviceCard(key);
    box.element.addEventListener("pointerenter", () => highlight(key));
    box.element.addEventListener("focus", () => box.element.matches(":focus-visible") && highlight(key));
    for (const type of ["pointerleave", "blur"]) box.element.addEventListener(type, () => highlight(undefined));
    return box;
  }

  /** @param {QueueDepth} first */
  function queueBox(first) {
    const { element, update } = queueButton(first, signal);
    return { element, update: () => update(queues.get(first.name) ?? first) };
  }

  const arrange = whenChanged((/** @type {{bands: Band[], links: Link[]}} */ { bands, links }) => {
    const focused = document.activeElement;
    const keys = ["gateway", "exchange", ...bands.flatMap(({ columns }) => columns.flat())];
    boxes = new Map(keys.map((key) => [key, boxes.get(key) ?? newBox(key)]));
    const rows = bands.map(({ title, columns }) =>
      h(
        "section",
        { class: "band", "aria-label": capitalised(title) },
        ...columns.map((column) => h("div", {}, ...column.map(boxOf))),
      ),
    );
    fill(element, canvas, boxOf("gateway"), h("div", { class: "bands" }, ...rows), boxOf("exchange"));
    wires = links.map((link) => ({ ...link, path: svg("path") }));
    fill(paths);
    highlight(undefined);
    if (focused instanceof HTMLElement && element.contains(focused)) focused.focus({ preventScroll: true });
  });

  function drawWires() {
    const origin = element.getBoundingClientRect();
    canvas.setAttribute("viewBox", `${origin.left} ${origin.top} ${origin.width} ${origin.height}`);
    const places = new Map([...boxes].map(([key, box]) => [key, box.element.getBoundingClientRect()]));
    for (const { from, to, shape, path } of wires) {
      const [start, end] = [places.get(from), places.get(to)];
      if (!start || !end) continue;
      const isPaired = wires.some((other) => other.from === to && other.to === from);
      const shift = isPaired ? PAIR_SHIFT * Math.sign(start.left - end.left) : 0;
      path.setAttribute("d", shape === "down" ? down(start, end) : across(start, end, shift));
    }
  }
  const resizing = new ResizeObserver(drawWires);
  resizing.observe(element);
  signal.addEventListener("abort", () => resizing.disconnect());

  /**
   * Dims all but a box, its queues, and those who send to them and take from them.
   * @param {string | undefined} key
   */
  function highlight(key) {
    const related = new Set([key]);
    for (const { name, sentBy, takenBy, bindings } of queues.values()) {
      const ends = [queueKey(name), ...sentBy, ...takenBy, ...(bindings.length ? ["exchange"] : [])];
      if (key === queueKey(name)) for (const end of ends) related.add(end);
      else if (key && ends.includes(key)) related.add(queueKey(name));
    }
    if (key === "ledger" || key === "exchange") related.add("ledger").add("exchange");
    for (const [other, box] of boxes) box.element.classList.toggle("dimmed", !!key && !related.has(other));
    for (const { from, to, path } of wires) {
      path.classList.toggle("dimmed", !!key && !(related.has(from) && related.has(to)));
    }
    stackWires();
  }

  /** Wires share a trunk, where a dimmed or idle one must not cover a busy one. */
  function stackWires() {
    const layerOf = (/** @type {SVGElement} */ { classList, dataset }) =>
      classList.contains("dimmed") ? -1 : Number(dataset.state === "flowing");
    const stacked = wires.map(({ path }) => path).sort((one, other) => layerOf(one) - layerOf(other));
    // Moving a wire restarts its animation.
    if (stacked.some((path, index) => paths.children[index] !== path)) fill(paths, ...stacked);
  }

  /** @param {System} system */
  function update(system) {
    queues = new Map(system.queues.map((queue) => [queue.name, queue]));
    arrange({ bands: bandsOf(system), links: linksOf(system) });
    for (const box of boxes.values()) box.update(system);
    for (const wire of wires) wire.path.dataset.state = stateOf(wire, system);
    stackWires();
    drawWires();
  }
  return { element, update };
}

/** @param {string} key */
function serviceCard(key) {
  const title = h("strong");
  const status = h("span", { class: "status" });
  const element = h(
    "div",
    { class: "service card", "data-service": key, tabindex: 0 },
    serviceBadge(key),
    title,
    status,
    h("small", {}, serviceJob(key)),
  );
  const update = (/** @type {System} */ system) => {
    const replicas = replicasOf(system, key);
    title.textContent = { outside: "Your programs", exchange: system.exchange }[key] ?? key;
    element.classList.toggle("down", replicas === 0);
    element.classList.toggle("replicated", (replicas ?? 0) > 1);
    if (replicas === 0) fill(status, statusPill("failed", "Down"));
    else if (replicas) fill(status, statusPill("running", replicas > 1 ? `${replicas} up` : "Up"));
    else if (key === "exchange") fill(status, h("small", {}, "Topic exchange"));
  };
  return { element, update };
}

function arrowhead() {
  const size = { markerWidth: 7, markerHeight: 8, markerUnits: "userSpaceOnUse" };
  const triangle = svg("polygon", { points: "0,0 7,4 0,8" });
  return svg("marker", { id: "arrowhead", ...size, refX: 1, refY: 4, orient: "auto" }, triangle);
}
