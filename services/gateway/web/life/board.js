// The board: it fetches the part that is in view, draws it, and turns strokes into cells.

import { json } from "../lib/api.js";
import { Camera } from "../lib/camera.js";
import { h, whenChanged } from "../lib/dom.js";
import { brief } from "../lib/format.js";
import { coalescedTask, perFrame } from "../lib/pacing.js";
import { ARROWS, clearedContext, surface } from "../lib/surface.js";
import { palette } from "../lib/theme.js";
import { segmented } from "../lib/widgets.js";
import { Frame } from "./frame.js";
import { areaToFit, contains, extentOf, viewportFor, widenedView } from "./geometry.js";
import { COLOURS, paint } from "./paint.js";
import { line, PendingCells } from "./pending-cells.js";

/** @import { Position } from "../lib/camera.js" */
/** @import { Point } from "../lib/surface.js" */
/** @import { errorLine } from "../lib/widgets.js" */
/** @import { Session } from "./session.js" */

const SCALES = { min: 2 ** -120, max: 64 };
const FRAME_EVERY_MS = 16;
/** The smallest side of the view, in cells: for a new pattern, which needs room to grow, and after Fit. */
const OPENING_SIDE = 64n;
const FITTED_SIDE = 24n;
const LABEL =
  "Board. Arrow keys pan, plus and minus zoom, and F fits. Shift with the arrow keys picks a cell, and Enter toggles it.";

/**
 * @param {Session} session
 * @param {{errors: ReturnType<typeof errorLine>, onDraw: () => void, onFrame: (frame: Frame) => void}} owner
 * @param {AbortSignal} signal
 */
export function lifeBoard(session, { errors, onDraw, onFrame }, signal) {
  /** @type {Frame | undefined} */
  let frame;
  /** @type {Position | undefined} */
  let cursor;
  let tool = "draw";
  /** Once the person has drawn, the view no longer widens by itself, since that could move it during a stroke. */
  let hasDrawn = false;
  const extent = () => extentOf(session.settings.grid);
  const isLoading = () => session.id !== undefined && !session.summary;
  const canDraw = () => !isLoading() && tool === "draw" && session.past === undefined && camera.scale >= 1;

  const redraw = perFrame(() => {
    if (isLoading()) return;
    pendingCells.forgetRecorded(frame?.sequence ?? -1);
    const shown = cursor && canDraw() && contains(extent(), cursor) ? cursor : undefined;
    const wraps = session.settings.grid.kind === "torus";
    const scene = { extent: extent(), wraps, frame, marks: pendingCells.marks.values(), cursor: shown };
    paint(clearedContext(canvas, camera), camera, colours, scene);
    canvas.classList.toggle("drawing", canDraw());
    canvas.dataset.scale = `${camera.scale}`;
    const scale = describeScale(camera.scale);
    readout.textContent = shown ? `${brief(shown.x)}, ${brief(shown.y)} · ${scale}` : scale;
  });

  const refetch = coalescedTask(
    async () => {
      if (!session.summary || !camera.width) return;
      const query = { ...viewportFor(camera, extent()), generation: session.past };
      frame = new Frame(await json(`/life/${session.id}/viewport`, { query, signal }), frame);
      onFrame(frame);
      redraw();
    },
    { signal, onError: errors.show, everyMs: FRAME_EVERY_MS },
  );
  const refresh = () => {
    redraw();
    refetch();
  };

  const camera = new Camera(SCALES, refresh);
  const colours = palette(COLOURS, redraw, signal);
  const pendingCells = new PendingCells(session, (sending) => errors.attempt(sending).then(redraw));
  const fit = (side = FITTED_SIDE) => camera.fit(areaToFit(session.settings.grid, session.result.bounds, side));

  /**
   * Toggles a cell, and returns a function that gives other cells the same new state.
   * @param {Position} first
   */
  function toggle(first) {
    const alive = !(pendingCells.at(first)?.alive ?? frame?.isAlive(first));
    const draw = (/** @type {Position[]} */ cells) => {
      for (const cell of cells.filter((cell) => contains(extent(), cell))) {
        pendingCells.set(cell, alive);
        onDraw();
      }
      redraw();
    };
    hasDrawn = true;
    pendingCells.endBatch();
    draw([first]);
    return draw;
  }

  /** @param {Point} start */
  function stroke(start) {
    if (!canDraw()) return undefined;
    let last = camera.positionAt(start.left, start.top);
    const draw = toggle(last);
    return (/** @type {Point} */ { left, top }) => {
      const next = camera.positionAt(left, top);
      if (canDraw()) draw(line(last, next));
      last = next;
    };
  }

  /** @param {Point | undefined} point */
  function hover(point) {
    cursor = point && camera.positionAt(point.left, point.top);
    redraw();
  }

  const { canvas, zoomButtons } = surface(LABEL, camera, { fit: () => fit(), hover, stroke }, signal);
  const readout = h("span", { class: "readout" });

  canvas.addEventListener("keydown", (event) => {
    const arrow = event.shiftKey ? ARROWS[event.key] : undefined;
    if (!arrow && event.key !== "Enter") return;
    event.preventDefault();
    const { x, y } = cursor ?? camera.positionAt(camera.width / 2, camera.height / 2);
    cursor = arrow ? { x: x + BigInt(arrow[0]), y: y + BigInt(arrow[1]) } : { x, y };
    const { left, top } = camera.pixelOf(cursor);
    const isInView = left >= 0 && top >= 0 && left < camera.width && top < camera.height;
    if (!isInView) camera.pan(camera.width / 2 - left, camera.height / 2 - top);
    if (!arrow && canDraw()) toggle(cursor);
    redraw();
  });

  const refit = whenChanged(() => fit(OPENING_SIDE));
  session.watch((before) => {
    if (!isLoading()) refit(session.settings.grid);
    if (before?.settings.jumpingTo && !session.settings.jumpingTo) fit(OPENING_SIDE);
    const wider = session.isRunning && !hasDrawn && widenedView(camera, session.result.bounds);
    if (wider) camera.fit(wider);
    refresh();
  });

  const tools = segmented(
    "Tool",
    [
      { value: "draw", label: "Draw", icon: "pencil" },
      { value: "pan", label: "Pan", icon: "move" },
    ],
    "draw",
    (chosen) => {
      tool = chosen;
      redraw();
    },
  );
  return { canvas, readout, tools: h("div", { class: "tools" }, tools, zoomButtons), fit: () => fit(OPENING_SIDE) };
}

/** @param {number} scale */
const describeScale = (scale) =>
  scale >= 1 ? `${brief(Number(scale.toFixed(1)))} px a cell` : `${brief(Number((1 / scale).toFixed(1)))} cells a px`;
