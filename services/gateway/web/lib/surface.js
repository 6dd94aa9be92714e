// A canvas that is panned and zoomed by mouse, touch and keyboard, and that can be drawn on.

import { h } from "./dom.js";
import { button } from "./widgets.js";

/** @import { Camera } from "./camera.js" */

/** @typedef {{left: number, top: number, isTouch?: boolean}} Point */
/** @typedef {{extend?: (point: Point) => void, end?: () => void}} Stroke */
/**
 * @typedef {object} Handlers
 * @property {() => void} fit
 * @property {(point: Point | undefined) => void} hover
 * @property {(point: Point) => Stroke | undefined} [stroke] Begins a stroke. Without one, a drag pans.
 */

const ZOOM_STEP = 2;
const KEY_PAN_PIXELS = 60;
/** A finger draws only once it has moved this far or lifted, since a second may be on its way to a pinch. */
const TOUCH_SLACK_PIXELS = 8;
const WHEEL_PIXELS_TO_DOUBLE = 300;
const PINCH_PIXELS_TO_DOUBLE = 70;
const WHEEL_LINE_PIXELS = 30;

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {string} label
 * @param {Camera} camera
 * @param {Handlers} handlers
 * @param {AbortSignal} signal
 */
export function surface(label, camera, handlers, signal) {
  const canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": label });
  const observer = new ResizeObserver(() => camera.resize(canvas.clientWidth, canvas.clientHeight));
  observer.observe(canvas);
  signal.addEventListener("abort", () => observer.disconnect());
  watchPointers(canvas, camera, handlers);

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS);
      // A pinch on a touchpad comes as a wheel with Control held.
      const toDouble = event.ctrlKey ? PINCH_PIXELS_TO_DOUBLE : WHEEL_PIXELS_TO_DOUBLE;
      camera.zoom(2 ** (-pixels / toDouble), event.offsetX, event.offsetY);
    },
    { passive: false },
  );

  const zoomIn = () => camera.zoom(ZOOM_STEP);
  const zoomOut = () => camera.zoom(1 / ZOOM_STEP);
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = { "+": zoomIn, "=": zoomIn, "-": zoomOut, f: handlers.fit };
  canvas.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = event.shiftKey ? undefined : ARROWS[event.key];
    const action = keys[event.key];
    if (arrow) camera.pan(-arrow[0] * KEY_PAN_PIXELS, -arrow[1] * KEY_PAN_PIXELS);
    action?.();
    if (arrow || action) event.preventDefault();
  });

  const zoomButtons = h(
    "div",
    { class: "zoom" },
    button("Zoom out", { icon: "minus", kind: "bare", key: "−", onClick: zoomOut }),
    button("Zoom in", { icon: "plus", kind: "bare", key: "+", onClick: zoomIn }),
    button("Fit", { icon: "fit", kind: "bare", key: "F", onClick: handlers.fit }),
  );
  return { canvas, zoomButtons, zoomIn, zoomOut };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Handlers} handlers
 */
function watchPointers(canvas, camera, { hover, stroke }) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** @type {Stroke | undefined} */
  let current;
  /** @type {Point | undefined} Where a finger came down that has neither drawn nor panned yet. */
  let pendingTouch;

  const pointOf = (/** @type {PointerEvent} */ event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { left: event.clientX - left, top: event.clientY - top, isTouch: event.pointerType === "touch" };
  };
  const beginStroke = () => {
    if (pendingTouch) current = stroke?.(pendingTouch);
    pendingTouch = undefined;
  };
  const endStroke = () => {
    current?.end?.();
    current = undefined;
  };

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // A tap would be followed by a click, on any dialog that it has just opened.
  canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    hover(pointOf(event));
    endStroke();
    pendingTouch = pressed.size === 1 && event.button === 0 && !event.shiftKey ? pointOf(event) : undefined;
    if (event.pointerType !== "touch") beginStroke();
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pressed.get(event.pointerId);
    const to = pointOf(event);
    if (!from) return hover(to);
    if (pendingTouch && distance(pendingTouch, to) < TOUCH_SLACK_PIXELS) return;
    beginStroke();
    pressed.set(event.pointerId, to);
    const other = [...pressed.values()].find((point) => point !== to);
    hover(current ? to : undefined);
    if (current) {
      for (const passed of event.getCoalescedEvents?.() ?? []) current.extend?.(pointOf(passed));
      current.extend?.(to);
    } else if (other) {
      camera.pan((to.left - from.left) / 2, (to.top - from.top) / 2);
      camera.zoom(distance(other, to) / distance(other, from), (to.left + other.left) / 2, (to.top + other.top) / 2);
    } else camera.pan(to.left - from.left, to.top - from.top);
  });
  canvas.addEventListener("pointerup", (event) => {
    beginStroke();
    endStroke();
    pressed.delete(event.pointerId);
  });
  canvas.addEventListener("pointercancel", (event) => {
    pendingTouch = undefined;
    endStroke();
    pressed.delete(event.pointerId);
  });
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") hover(undefined);
  });
}

/**
 * Never 0, so that it is safe to divide by.
 * @param {Point} one
 * @param {Point} other
 */
const distance = (one, other) => Math.hypot(one.left - other.left, one.top - other.top) || 1;

/**
 * Clears a canvas, gives it a pixel for each of the screen's, and returns a context that measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} size
 */
export function clearedContext(canvas, size) {
  const width = Math.round(size.width * devicePixelRatio);
  const height = Math.round(size.height * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * The nearest edge of a screen pixel, for sharp lines.
 * @param {number} pixels
 */
export const snap = (pixels) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
